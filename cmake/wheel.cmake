# A wheel holds the package, the modules, and every library that they need but PyTorch's.
set_target_properties(c4lab_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_target_properties(c4lab_onnx c4lab_page PROPERTIES INSTALL_RPATH "$ORIGIN")
# LibTorch is in pip's package, or in conda's lib.
set_target_properties(c4lab_script c4lab_torch PROPERTIES
                      INSTALL_RPATH "$ORIGIN;$ORIGIN/../../torch/lib;$ORIGIN/../../../..")
# So that another version of PyTorch is an error on loading, and no crash later.
target_link_options(c4lab_script PRIVATE LINKER:-z,now)
target_link_options(c4lab_torch PRIVATE LINKER:-z,now)

install(TARGETS c4lab_python DESTINATION c4lab)
install(TARGETS c4lab_onnx c4lab_page c4lab_script c4lab_torch DESTINATION c4lab/lib)
install(CODE [[
  if(POLICY CMP0207)
    cmake_policy(SET CMP0207 NEW)
  endif()
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
       MODULES "$<TARGET_FILE:c4lab_python>" "$<TARGET_FILE:c4lab_onnx>" "$<TARGET_FILE:c4lab_page>"
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|resolv|rt|util)[.]so")
  # A wheel cannot hold links, so each goes under the name that the loader asks for.
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(COPY_FILE "${library}" "${CMAKE_INSTALL_PREFIX}/c4lab/lib/${name}")
  endforeach()
]])
