#include "nn/onnx/module.hpp"

#include "nn/onnx/parts.hpp"

namespace c4 {
namespace {

std::string encode_with_board(const Model& model) {
  onnx::ModelProto file = as_onnx(model);
  if (!board_of_graph(file)) {
    onnx::StringStringEntryProto& entry = *file.add_metadata_props();
    entry.set_key(board_key);
    entry.set_value(own_board.text());
  }
  return file.SerializeAsString();
}

std::optional<BoardSize> board_in_bytes(const std::string& bytes) {
  onnx::ModelProto file;
  return file.ParseFromString(bytes) ? board_of_graph(file) : std::nullopt;
}

}  // namespace
}  // namespace c4

const c4::OnnxModule* c4lab_onnx_module() {
  static constexpr c4::OnnxModule module{.encode = c4::encode_with_board,
                                         .decode = c4::decode_onnx,
                                         .board_of = c4::board_in_bytes,
                                         .make_evaluator = c4::make_onnx_evaluator,
                                         .write_agent = c4::write_kaggle_agent};
  return &module;
}
