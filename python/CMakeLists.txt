if(NOT C4LAB_PYTHON)
  return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# It links to no LibTorch, and so works with whichever PyTorch the user has.
pybind11_add_module(c4lab_python MODULE NO_EXTRAS EXCLUDE_FROM_ALL
  binding/calls.cpp binding/environment.cpp binding/functions.cpp binding/models.cpp
  binding/module.cpp
  binding/networks.cpp binding/players.cpp binding/trainers.cpp ../cli/processor_check.cpp)
target_link_libraries(c4lab_python PRIVATE c4_cli)
target_compile_options(c4lab_python PRIVATE -O2)

# With this folder of the build on PYTHONPATH, the checkout's package can be imported.
set(package "${CMAKE_CURRENT_BINARY_DIR}/c4lab")
set_target_properties(c4lab_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB links "${package}/*.py*")  # some may lead to files that are gone
if(links)
  file(REMOVE ${links})
endif()
file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/c4lab" c4lab/*.py*)
foreach(file ${sources})
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/c4lab/${file}" "${package}/${file}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_BINARY_DIR}/build-module" "${package}/build-module" SYMBOLIC)

# Only a wheel builds it.
add_library(c4lab_cxx SHARED EXCLUDE_FROM_ALL binding/older_runtime.cpp)
