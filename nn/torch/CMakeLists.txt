if(NOT C4LAB_LIBTORCH)
  return()
endif()
add_library(c4_nn_torch OBJECT network.cpp)
target_link_libraries(c4_nn_torch PUBLIC c4_nn libtorch)
# The arithmetic is inside LibTorch, so compiling quickly matters more.
target_precompile_headers(c4_nn_torch PRIVATE <torch/types.h>)
target_compile_options(c4_nn_torch PRIVATE -O1)

add_library(c4lab_script MODULE script_module.cpp)
target_link_libraries(c4lab_script PRIVATE c4_nn libtorch)
target_compile_options(c4lab_script PRIVATE -O1)
add_dependencies(c4_modules c4lab_script)
