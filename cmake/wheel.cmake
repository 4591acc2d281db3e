# A wheel holds the package, the modules, and every library that they need but PyTorch's and the
# system's own. Without C4LAB_PYTHON, this installs only the modules that use LibTorch.

if(C4LAB_LIBTORCH)
  # They need no search path: Python has loaded all their libraries by the time that it loads them.
  install(TARGETS c4lab_script c4lab_torch DESTINATION "c4lab/lib/${C4LAB_TORCH_NAME}")
  # So that a missing function is an error on loading, and no crash later.
  target_link_options(c4lab_script PRIVATE LINKER:-z,now)
  target_link_options(c4lab_torch PRIVATE LINKER:-z,now)
endif()

if(C4LAB_PYTHON)
  set_target_properties(c4lab_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
  set_target_properties(c4lab_onnx c4lab_page PROPERTIES INSTALL_RPATH "$ORIGIN")

  # c4lab_cxx stands in for libstdc++, and loads it. So it must declare every version of its symbols.
  set(versions "GLIBCXX_3.4 {}; CXXABI_1.3 {};")
  foreach(number RANGE 1 30)
    string(APPEND versions " GLIBCXX_3.4.${number} {};")
  endforeach()
  foreach(number RANGE 1 13)
    string(APPEND versions " CXXABI_1.3.${number} {};")
  endforeach()
  file(WRITE "${PROJECT_BINARY_DIR}/versions.map" "${versions}
    GLIBCXX_3.4.31 { *_M_replace_cold*; };
    GLIBCXX_3.4.32 { *ios_base_library_init*; };
    CXXABI_1.3.15 { __cxa_call_terminate; };")
  target_link_options(c4lab_cxx PRIVATE "LINKER:--version-script=${PROJECT_BINARY_DIR}/versions.map")
  add_dependencies(c4lab_python c4lab_cxx)

  install(TARGETS c4lab_python DESTINATION c4lab)
  install(TARGETS c4lab_cxx c4lab_onnx c4lab_page DESTINATION c4lab/lib)
  install(CODE [[
    if(POLICY CMP0207)
      cmake_policy(SET CMP0207 NEW)
    endif()
    file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
         MODULES "$<TARGET_FILE:c4lab_python>" "$<TARGET_FILE:c4lab_onnx>" "$<TARGET_FILE:c4lab_page>"
         PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|mvec|pthread|resolv|rt|stdc..|util)[.]so")
    # A wheel cannot hold links, so each goes under the name that the loader asks for.
    foreach(library ${libraries})
      cmake_path(GET library FILENAME name)
      file(COPY_FILE "${library}" "${CMAKE_INSTALL_PREFIX}/c4lab/lib/${name}")
    endforeach()
  ]])

  c4_install_sources(c4lab/source)
endif()

find_program(C4LAB_PATCHELF patchelf REQUIRED)
install(CODE "set(patchelf [[${C4LAB_PATCHELF}]])\nset(nm [[${CMAKE_NM}]])")
install(CODE [[
  set(package "${CMAKE_INSTALL_PREFIX}/c4lab")
  file(GLOB_RECURSE binaries "${package}/*.so" "${package}/*.so.*")
  list(FILTER binaries EXCLUDE REGEX "libc4lab_cxx")
  execute_process(COMMAND "${patchelf}" --replace-needed libstdc++.so.6 libc4lab_cxx.so ${binaries}
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${nm}" -Du ${binaries} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^ ]+@(GLIBCXX_3.4.3[1-9]|CXXABI_1.3.1[4-9])" newer "${symbols}")
  list(FILTER newer EXCLUDE REGEX "_M_replace_cold|ios_base_library_init|__cxa_call_terminate")
  if(newer)
    message(FATAL_ERROR "python/binding/older_runtime.cpp must also define ${newer}")
  endif()
]])
