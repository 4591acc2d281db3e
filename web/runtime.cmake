# Fetches ONNX Runtime for browsers with npm, and leaves it here as runtime.js and runtime.wasm.
set(version 1.24.2)
set(checksum 41d4f9f34f0d98a4ca2866da3838c0b0a8ab7f7787a331dad7409438fbfd0c06)

cmake_path(GET esbuild PARENT_PATH tools)
set(ENV{PATH} "${tools}:$ENV{PATH}")
set(archive onnxruntime-web-${version}.tgz)
execute_process(COMMAND npm pack --loglevel=error --no-update-notifier onnxruntime-web@${version}
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(SHA256 ${archive} found)
if(NOT found STREQUAL checksum)
  message(FATAL_ERROR "${archive} does not have the pinned checksum")
endif()
set(stem package/dist/ort-wasm-simd-threaded)
file(ARCHIVE_EXTRACT INPUT ${archive} PATTERNS ${stem}.mjs ${stem}.wasm TOUCH)
file(RENAME ${stem}.wasm runtime.wasm)

# A worker made from a blob takes no modules. What follows the export is for threads and Node.js.
file(READ ${stem}.mjs source)
string(REGEX REPLACE "export default ([A-Za-z]+).*" "globalThis.createRuntime=\\1" source "${source}")
file(WRITE runtime.js "${source}")
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND "${esbuild}" runtime.js --minify --format=iife --log-level=error --allow-overwrite
          [[--define:import.meta.url=""]] --outfile=runtime.js
          "--banner:js=/* ONNX Runtime ${version}. Copyright (c) Microsoft Corporation. MIT licence. */")
file(REMOVE_RECURSE ${archive} package)
