# The program and its modules. Presets, book, page and model are built into those.
set(private lib/c4lab)
set(names mpi onnx page script torch vision)
set(modules)
foreach(name ${names})
  if(TARGET c4lab_${name})
    list(APPEND modules c4lab_${name})
  endif()
endforeach()

set(search_path "$ORIGIN" "$ORIGIN/../${private}")
if(NOT C4LAB_BUNDLE)
  # One search path serves before and after installing. For a path that it must rewrite, CMake
  # leaves room with empty entries, which the loader takes for the current folder.
  list(APPEND search_path ${CMAKE_BUILD_RPATH} ${torch_libraries})
  list(REMOVE_ITEM search_path "${PROJECT_BINARY_DIR}")
  set_target_properties(c4lab ${modules} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                                    INSTALL_RPATH_USE_LINK_PATH ON)
endif()
set_target_properties(c4lab ${modules} PROPERTIES INSTALL_RPATH "${search_path}")

# A module that has not been used yet may not have been built.
list(JOIN modules " " targets)
install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${PROJECT_BINARY_DIR}]]
                                      --target c4lab ${targets} COMMAND_ERROR_IS_FATAL ANY)")
if(C4LAB_BUNDLE)
  install(TARGETS c4lab ${modules} RUNTIME_DEPENDENCY_SET libraries
          RUNTIME DESTINATION bin LIBRARY DESTINATION ${private})
else()
  # The launcher turns off what it has not installed yet. So these modules go by name, not by target.
  if(C4LAB_PARTS_TO_COME)
    install(CODE "execute_process(COMMAND [[${PROJECT_BINARY_DIR}/build-module]]
                                  COMMAND_ERROR_IS_FATAL ANY)")
  endif()
  install(TARGETS c4lab DESTINATION bin)
  list(TRANSFORM names REPLACE .+ "${PROJECT_BINARY_DIR}/libc4lab_\\0.so")
  install(PROGRAMS ${names} DESTINATION ${private} OPTIONAL)
endif()

c4_install_sources(share/c4lab/source)
install(FILES cli/shells/c4lab.bash DESTINATION share/bash-completion/completions RENAME c4lab)
install(FILES cli/shells/c4lab.zsh DESTINATION share/zsh/site-functions RENAME _c4lab)
install(FILES cli/shells/c4lab.fish DESTINATION share/fish/vendor_completions.d)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/c4lab)
install(DIRECTORY configs docs results DESTINATION share/doc/c4lab
        FILES_MATCHING REGEX "[.](md|png|svg|yaml)$")

if(C4LAB_BUNDLE)
  if(POLICY CMP0207)
    install(CODE "cmake_policy(SET CMP0207 NEW)")
  endif()
  # glibc is the system's, and Open MPI's library must be that of the mpirun which starts the job.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE library_folders)
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${private} DIRECTORIES ${library_folders}
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mpi|mvec|pthread|resolv|rt|util)[.]so")
  # MKL loads the kernels for the processor by name.
  foreach(kernels def avx2 avx512 vml_def vml_avx2 vml_avx512)
    find_file(mkl_${kernels} libmkl_${kernels}.so.2 PATHS ${library_folders} NO_DEFAULT_PATH REQUIRED)
    install(FILES "${mkl_${kernels}}" DESTINATION ${private})
  endforeach()

  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME c4lab-${PROJECT_VERSION}-linux-${C4LAB_ARCH})
  include(CPack)
endif()
