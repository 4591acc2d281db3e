add_library(c4_kernels STATIC driver.cpp host.cpp)
target_link_libraries(c4_kernels PUBLIC c4_train)

# The target c4lab_kernels_PLATFORM makes kernels.PLATFORM. Only clang can do so without an SDK.
find_program(C4LAB_CLANG clang++-22)
set(C4LAB_ROCM_CARDS
    gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1150 gfx1151 gfx1200 gfx1201
    CACHE STRING "The AMD cards to compile the kernels for")
if(C4LAB_CLANG)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/card.cu")
  set(compile "${C4LAB_CLANG}" --offload-device-only -nogpulib -nogpuinc -std=gnu++20 -O3 ${board_flags}
                           -fno-math-errno -fgpu-inline-threshold=100000 "-I${PROJECT_SOURCE_DIR}")

  # NVIDIA's driver compiles this PTX for whatever card it has.
  set(cuda "${PROJECT_BINARY_DIR}/kernels.cuda")
  add_custom_command(OUTPUT "${cuda}" DEPENDS card.cu DEPFILE "${cuda}.d" VERBATIM
    COMMAND ${compile} -x cuda -S --offload-arch=sm_50 --cuda-feature=+ptx63 --cuda-path=/none
            -MD -MF "${cuda}.d" -MT "${cuda}" -o "${cuda}" "${source}")
  add_custom_target(c4lab_kernels_cuda DEPENDS "${cuda}")

  # AMD's needs code for each card. clang lists no headers for such a bundle, so it follows the PTX.
  set(rocm "${PROJECT_BINARY_DIR}/kernels.rocm")
  list(JOIN C4LAB_ROCM_CARDS "," cards)
  add_custom_command(OUTPUT "${rocm}" DEPENDS "${cuda}" VERBATIM
    COMMAND ${compile} -x hip -c --offload-arch=${cards} -mcode-object-version=5
            -munsafe-fp-atomics -o "${rocm}" "${source}")
  add_custom_target(c4lab_kernels_rocm DEPENDS "${rocm}")
  add_dependencies(c4lab_kernels_rocm c4lab_kernels_cuda)
endif()

set(C4LAB_KERNELS "" CACHE PATH "A folder with kernels compiled elsewhere, for a machine with no clang")
if(C4LAB_GPU_PLATFORM AND C4LAB_KERNELS)
  c4_embed(c4_kernels kernels "${C4LAB_KERNELS}/kernels.${C4LAB_GPU_PLATFORM}")
elseif(C4LAB_GPU_PLATFORM AND C4LAB_CLANG)
  c4_embed(c4_kernels kernels "${PROJECT_BINARY_DIR}/kernels.${C4LAB_GPU_PLATFORM}")
  add_dependencies(c4_kernels c4lab_kernels_${C4LAB_GPU_PLATFORM})
else()
  file(CONFIGURE OUTPUT no_kernels CONTENT "")
  c4_embed(c4_kernels kernels "${CMAKE_CURRENT_BINARY_DIR}/no_kernels")
endif()
