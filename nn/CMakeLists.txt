add_library(c4_nn STATIC
  architecture.cpp checksum.cpp encoding.cpp model_file.cpp model_store.cpp patterns.cpp
  safetensors.cpp tensors.cpp
  eigen/adam.cpp eigen/backward.cpp eigen/batch_norm.cpp eigen/catalogue.cpp eigen/dense.cpp
  eigen/elementwise.cpp eigen/fixed_point.cpp eigen/forward.cpp eigen/gather.cpp
  eigen/input_layer.cpp eigen/layers.cpp eigen/matrix_products.cpp eigen/network.cpp eigen/pass.cpp
  eigen/pattern_layer.cpp eigen/products.cpp eigen/rows.cpp eigen/table_editor.cpp eigen/weights.cpp
  eigen/winograd.cpp
  networks/networks.cpp networks/pattern_network.cpp networks/perceptron.cpp networks/residual.cpp
  networks/source.cpp)
target_link_libraries(c4_nn PUBLIC c4_engine PRIVATE Crc32c::crc32c Eigen3::Eigen)
find_path(C4LAB_HIGHWAY hwy/highway.h REQUIRED)
target_include_directories(c4_nn SYSTEM PRIVATE "${C4LAB_HIGHWAY}")
# Without the second, Highway takes x86-64-v3 for a processor with no AVX2.
target_compile_definitions(c4_nn PRIVATE HWY_HEADER_ONLY HWY_DISABLE_PCLMUL_AES)
# Arm's scalable registers have no size, so no array can hold them. NEON's do.
target_compile_definitions(c4_nn PRIVATE HWY_DISABLED_TARGETS=HWY_ALL_SVE)
