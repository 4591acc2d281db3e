#include "nn/onnx/module.hpp"

#include "nn/onnx/parts.hpp"

const c4::OnnxModule* c4lab_onnx_module() {
  static constexpr c4::OnnxModule module{
      .encode = [](const c4::Model& model) { return c4::as_onnx(model).SerializeAsString(); },
      .decode = c4::decode_onnx,
      .make_evaluator = c4::make_onnx_evaluator,
      .write_agent = c4::write_kaggle_agent};
  return &module;
}
