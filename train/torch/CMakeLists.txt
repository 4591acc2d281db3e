if(NOT C4LAB_LIBTORCH)
  return()
endif()
# A module that is loaded on first use, because LibTorch takes over half a second to start.
add_library(c4lab_torch MODULE
  launch_count.cpp module.cpp round.cpp round_networks.cpp stacked_population.cpp)
target_link_libraries(c4lab_torch PRIVATE c4_nn_torch c4_kernels)
target_precompile_headers(c4lab_torch REUSE_FROM c4_nn_torch)
target_compile_options(c4lab_torch PRIVATE -O1)
add_dependencies(c4_modules c4lab_torch)
