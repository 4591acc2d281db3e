cmake_minimum_required(VERSION 3.25)
if(C4LAB_WHEEL)
  include(cmake/wheel_settings.cmake)
endif()
project(c4lab VERSION 0.1.0 LANGUAGES CXX)

set(C4LAB_ARCH native CACHE STRING "The processor to build for, as -march takes it")
set(C4LAB_BOARD "" CACHE STRING "Another board than 7x6 with four in a row, as in 9x7-4")
option(C4LAB_LIBTORCH "Train with LibTorch, as a GPU needs, and play TorchScript files" ON)
option(C4LAB_MPI "Run on several ranks with Open MPI" ON)
option(C4LAB_ONNX "Export models to ONNX" ON)
option(C4LAB_PAGE "Export the play page; its target, c4lab_page, needs Emscripten" ON)
option(C4LAB_PYTHON "Build the Python package; its target is c4lab_python" ON)
option(C4LAB_VISION "Read photos with OpenCV" ON)
option(C4LAB_BUNDLE "Install the libraries that c4lab uses along with it, as a package needs" OFF)
option(C4LAB_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON)  # for numbers of 128 bits
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Programs find the modules here. RPATH, unlike RUNPATH, outranks LD_LIBRARY_PATH.
list(APPEND CMAKE_BUILD_RPATH "${PROJECT_BINARY_DIR}")
add_link_options(LINKER:--disable-new-dtags)
add_compile_options(-march=${C4LAB_ARCH} -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # Its own AVX-512 header sets these off, in thousands of lines that would bury an error.
  add_compile_options(-Wno-uninitialized -Wno-maybe-uninitialized)
endif()
include_directories("${PROJECT_SOURCE_DIR}")
if(C4LAB_BOARD MATCHES "^([4-9])x([4-9])-([3-6])$")
  # Each board has a namespace of its own, so that one Python process can load several.
  string(MAKE_C_IDENTIFIER "c4_${C4LAB_BOARD}" namespace)
  set(board_flags -DC4LAB_COLUMNS=${CMAKE_MATCH_1} -DC4LAB_ROWS=${CMAKE_MATCH_2}
                  -DC4LAB_CONNECT=${CMAKE_MATCH_3} -Dc4=${namespace})
  add_compile_options(${board_flags})
elseif(C4LAB_BOARD)
  message(FATAL_ERROR "C4LAB_BOARD is from 4x4-3 to 9x9-6, and not ${C4LAB_BOARD}")
endif()

find_package(CLI11 REQUIRED)
find_package(Crc32c REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
# A row of a pattern table must not straddle cache lines.
target_compile_definitions(Eigen3::Eigen INTERFACE EIGEN_MAX_ALIGN_BYTES=64)

include(cmake/embed.cmake)
if(C4LAB_LIBTORCH)
  include(cmake/libtorch.cmake)
endif()

# Each folder includes only the folders before it.
set(folders base engine nn nn/torch nn/onnx arena train train/kernels train/torch genetic vision web
            lab cli python)
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()

if(C4LAB_BOARD)
  include(cmake/board.cmake)
  return()
endif()

# The first command waits for these to compile. They share the work on their common headers, and
# code that only reads, writes and prints is optimised less.
set(common_headers <filesystem> <fmt/ranges.h> <functional> <mutex> <ranges> <set> <thread>
                   base/keys/registry.hpp base/record.hpp)
target_precompile_headers(c4_base PRIVATE ${common_headers})
foreach(name nn arena train genetic)
  target_precompile_headers(c4_${name} REUSE_FROM c4_base)
endforeach()
target_precompile_headers(c4_lab PRIVATE ${common_headers} lab/store/records.hpp)
target_compile_options(c4_lab PRIVATE -O1)
foreach(name commands cli)
  target_precompile_headers(c4_${name} REUSE_FROM c4_lab)
  target_compile_options(c4_${name} PRIVATE -O1)
endforeach()

include(cmake/sources.cmake)
if(C4LAB_WHEEL)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
endif()

if(C4LAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The presets compile and lint files in batches, which share the cost of their headers. Only under
# this name does clang's analyser look inside the files of a batch.
function(c4_name_batches folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY UNITY_BUILD_FILENAME_PREFIX UnifiedSource)
  get_directory_property(inner_folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(inner ${inner_folders})
    c4_name_batches("${inner}")
  endforeach()
endfunction()
c4_name_batches("${PROJECT_SOURCE_DIR}")
