#pragma once

#include <memory>
#include <string>

#include "nn/model_file.hpp"

namespace c4 {

struct OnnxModule {
  /// An ONNX file from `board` to `scores`, `value` or both.
  std::string (*encode)(const Model& model);

  /// Any network that reads users' planes, or one that encode() wrote. It may take `weights` as
  /// further inputs, and have files of data in `folder`. Throws InputError with what was expected.
  Architecture (*decode)(const std::string& bytes, const Tensors& weights, const fs::path& folder);

  /// Only a file that encode() wrote says.
  std::optional<BoardSize> (*board_of)(const std::string& bytes);

  std::unique_ptr<Evaluator> (*make_evaluator)(const Model& model);

  /// A Kaggle agent that searches for up to so many expansions, or for 0 as its clock allows.
  std::string (*write_agent)(const Model& model, int expansions);
};

/// Loads it the first time.
const OnnxModule& onnx_module();

}  // namespace c4

extern "C" [[gnu::visibility("default")]] const c4::OnnxModule* c4lab_onnx_module();
