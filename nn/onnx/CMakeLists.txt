if(NOT C4LAB_ONNX)
  return()
endif()
# Protobuf is linked in and hidden, since its functions would mix with those of any other version
# that PyTorch or Python's onnx has loaded.
find_library(C4LAB_PROTOBUF libprotobuf-lite.a REQUIRED)
find_library(C4LAB_PROTOBUF_UTF8 libutf8_validity.a REQUIRED)
find_program(C4LAB_PROTOC protoc REQUIRED)
find_package(absl REQUIRED)
find_library(C4LAB_ONNX_RUNTIME onnxruntime REQUIRED)
find_path(C4LAB_ONNX_RUNTIME_HEADERS onnxruntime_cxx_api.h REQUIRED
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)

# ONNX's own library announces its messages to Protobuf, which aborts if Python's onnx has done so
# too. Compiled from their definition they are "lite", and announce nothing.
find_path(C4LAB_ONNX_MESSAGES onnx.proto REQUIRED PATHS ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES onnx lib/python3.11/site-packages/onnx)
set(messages "${CMAKE_CURRENT_BINARY_DIR}/onnx.pb")
add_custom_command(OUTPUT "${messages}.cc" "${messages}.h" VERBATIM
  COMMAND "${C4LAB_PROTOC}" "-I${C4LAB_ONNX_MESSAGES}" "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}" onnx.proto)
set_source_files_properties("${messages}.cc" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(c4lab_onnx MODULE
  agent.cpp board_features.cpp decode.cpp encode.cpp graph.cpp module.cpp runtime.cpp
  "${messages}.cc" "${messages}.h")
target_include_directories(c4lab_onnx SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}"
                                                     "${C4LAB_ONNX_RUNTIME_HEADERS}")
target_link_libraries(c4lab_onnx PRIVATE
  c4_nn "${C4LAB_ONNX_RUNTIME}" "${C4LAB_PROTOBUF}" "${C4LAB_PROTOBUF_UTF8}"
  absl::absl_check absl::absl_log absl::cord absl::die_if_null absl::flat_hash_map absl::statusor)
target_link_options(c4lab_onnx PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(c4lab_onnx PRIVATE -O1 -fvisibility=hidden)
target_compile_definitions(c4lab_onnx PRIVATE C4LAB_VERSION="${PROJECT_VERSION}")
foreach(part operators search main)
  c4_embed(c4lab_onnx agent_${part} "${CMAKE_CURRENT_SOURCE_DIR}/kaggle/${part}.py")
endforeach()
add_dependencies(c4_modules c4lab_onnx)
