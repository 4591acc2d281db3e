#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "nn/tensors.hpp"

namespace onnx {
class ModelProto;
}

namespace c4 {

/// An ONNX graph under construction. Tensors go by their names, and have the batch as axis 0.
class OnnxGraph {
 public:
  using Integers = std::vector<std::int64_t>;
  using Attributes = std::map<std::string, std::variant<std::int64_t, Integers>>;

  OnnxGraph();
  ~OnnxGraph();

  /// Shapes leave out the batch.
  std::string input(const std::string& name, const Integers& shape);
  void output(const std::string& name, const std::string& tensor, const Integers& shape);

  std::string constant(const Tensor& tensor, const std::string& name = "");
  std::string scalar(float value) { return constant({.values = {value}}); }
  std::string integers(const Integers& values);

  std::string apply(const std::string& operation, const std::vector<std::string>& inputs,
                    const Attributes& attributes = {});
  std::string reshape(const std::string& tensor, Integers shape);
  std::string join(const std::vector<std::string>& tensors);
  std::string sum(const std::string& tensor, std::int64_t axis);

  /// The file, once ONNX's checker has passed it.
  std::string finish();

 private:
  std::string fresh_name() { return "t" + std::to_string(names_++); }

  std::unique_ptr<onnx::ModelProto> model_;
  int names_ = 0;
};

}  // namespace c4
