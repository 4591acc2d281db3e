# pip's build uses the launcher's pinned compiler and libraries, and the user's Python and PyTorch.

# An isolated build sees no PyTorch, and then takes the pinned LibTorch. Under conda, PyTorch's
# folder only links to the libraries, and their headers are beside those.
execute_process(COMMAND "${Python_EXECUTABLE}" -c [[
import importlib.util, pathlib
package = pathlib.Path(importlib.util.find_spec("torch").origin).parent
print((package / "lib/libtorch.so").resolve().parents[1])]]
                OUTPUT_VARIABLE own_torch OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(C4LAB_TORCH "${own_torch}" CACHE PATH "")

execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "C4LAB_TORCH=${C4LAB_TORCH}" bash -c
          [[source scripts/setup.sh && enter_environment torch onnx page python &&
            emscripten_folder >/dev/null && echo "$CONDA_PREFIX"]]
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE pinned
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_CXX_COMPILER "${pinned}/bin/clang++-22")
set(CMAKE_PREFIX_PATH "${pinned}")
set(CMAKE_BUILD_RPATH "${pinned}/lib")
set(C4LAB_EMSCRIPTEN "${CMAKE_CURRENT_SOURCE_DIR}/scripts/em++" CACHE STRING "")
# Flags meant for another toolchain would mix its libraries with ours.
unset(ENV{CXXFLAGS})
unset(ENV{LDFLAGS})
