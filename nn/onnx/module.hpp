#pragma once

#include <string>

#include "nn/model_file.hpp"

namespace c4 {

struct OnnxModule {
  /// An ONNX file from `board` to `scores`, `value` or both.
  std::string (*encode)(const Model& model);
};

}  // namespace c4

extern "C" const c4::OnnxModule* c4lab_onnx_module();
