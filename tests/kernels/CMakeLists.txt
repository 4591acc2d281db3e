# A program of its own, because a million games need the optimiser.
add_executable(c4lab_kernel_tests engine_test.cpp)
target_link_libraries(c4lab_kernel_tests PRIVATE c4_kernels GTest::gmock_main)
gtest_discover_tests(c4lab_kernel_tests DISCOVERY_MODE PRE_TEST)

# The rest is for scripts/checks/kernel-check, which puts the vendors' headers in the folder `vendors`.
# Only the kernels and this test are instrumented, which spares a second build of the libraries.
add_executable(c4lab_sanitized_kernel_tests EXCLUDE_FROM_ALL
  engine_test.cpp "${PROJECT_SOURCE_DIR}/train/kernels/host.cpp")
target_link_libraries(c4lab_sanitized_kernel_tests PRIVATE c4_train GTest::gmock_main)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(c4lab_sanitized_kernel_tests PRIVATE
  ${sanitizers} -O2 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(c4lab_sanitized_kernel_tests PRIVATE ${sanitizers})
set_target_properties(c4lab_sanitized_kernel_tests PROPERTIES UNITY_BUILD OFF)

add_executable(c4lab_driver_tests EXCLUDE_FROM_ALL driver_test.cpp)
target_link_libraries(c4lab_driver_tests PRIVATE c4_kernels GTest::gmock_main)
target_compile_definitions(c4lab_driver_tests PRIVATE C4LAB_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
foreach(platform cuda rocm)
  add_library(c4lab_stand_in_${platform} MODULE EXCLUDE_FROM_ALL stand_in_driver.cpp)
  target_link_libraries(c4lab_stand_in_${platform} PRIVATE c4_kernels)
  target_include_directories(c4lab_stand_in_${platform} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/vendors")
  add_dependencies(c4lab_driver_tests c4lab_stand_in_${platform} c4_modules)
endforeach()
target_compile_definitions(c4lab_stand_in_rocm PRIVATE __HIP_PLATFORM_AMD__)
