# A build for another board, which a user waits for. The folders' libraries are compiled as just two
# files, which share the work on their templates, and only the code that plays and learns is
# optimised. So a name in an unnamed namespace must be unique among all the files of its batch.
set(hot_files
  "base/workers" "engine/" "nn/(eigen/|encoding|patterns|tensors)"
  "arena/(exploits/hunt[.]|grading/|matches/(match|openings|play_games))"
  "arena/players/(classical_players|effort|players)"
  "train/(learners/|populations/(host_population|noise|population|shared_rounds))"
  "genetic/(strategies/strategies|variation)")
list(JOIN hot_files "|" hot_files)

add_library(c4_batches STATIC)
set(hot "extern \"C\" void c4lab_hot_batch() {}\n")
set(cold)
foreach(name base engine nn arena train genetic grid lab commands cli)
  get_target_property(folder c4_${name} SOURCE_DIR)
  get_target_property(sources c4_${name} SOURCES)
  foreach(source ${sources})
    if(IS_ABSOLUTE "${source}")
      continue()  # CMake has made it, to embed a file
    endif()
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${folder}/${source}")
    set_source_files_properties("${folder}/${source}" TARGET_DIRECTORY c4_${name}
                                PROPERTIES HEADER_FILE_ONLY ON)
    if(path MATCHES "^(${hot_files})")
      string(APPEND hot "#include \"${path}\"\n")
    else()
      string(APPEND cold "#include \"${path}\"\n")
    endif()
  endforeach()
  set_target_properties(c4_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(c4_batches PRIVATE c4_${name})
  target_compile_definitions(c4_batches PRIVATE "$<TARGET_PROPERTY:c4_${name},COMPILE_DEFINITIONS>")
  target_include_directories(c4_batches SYSTEM PRIVATE "$<TARGET_PROPERTY:c4_${name},INCLUDE_DIRECTORIES>")
endforeach()
foreach(batch hot cold)
  file(CONFIGURE OUTPUT ${batch}.cpp CONTENT "${${batch}}")
  target_sources(c4_batches PRIVATE "${PROJECT_BINARY_DIR}/${batch}.cpp")
endforeach()
set_source_files_properties("${PROJECT_BINARY_DIR}/cold.cpp" PROPERTIES COMPILE_OPTIONS -O0)
target_compile_options(c4_batches PRIVATE -w)  # warnings take time, and the standard build has them
set_target_properties(c4_batches PROPERTIES UNITY_BUILD OFF)
target_link_libraries(c4_base INTERFACE c4_batches)
# Of two copies of an inline function the linker keeps the first, which must be the optimised one.
target_link_options(c4_base INTERFACE LINKER:--undefined=c4lab_hot_batch)

# The ladder and the grading set, which the program makes on first use.
add_custom_command(TARGET c4_batches POST_BUILD COMMAND "${CMAKE_COMMAND}" -E rm -rf kept)

# In the user's Python, a wheel's own libraries stand in for those of the compiler.
set(C4LAB_WHEEL_LIBRARIES "" CACHE PATH "The lib folder of the installed wheel that this is for")
foreach(name onnx page python script torch)
  if(C4LAB_WHEEL_LIBRARIES AND TARGET c4lab_${name})
    target_link_libraries(c4lab_${name} PRIVATE "${C4LAB_WHEEL_LIBRARIES}/libc4lab_cxx.so")
    set_property(TARGET c4lab_${name} PROPERTY BUILD_RPATH "${C4LAB_WHEEL_LIBRARIES}" ${CMAKE_BUILD_RPATH})
  endif()
endforeach()

if(C4LAB_PYTHON)
  set_target_properties(c4lab_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
