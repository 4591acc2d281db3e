#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nn/architecture.hpp"

/// A network as the Eigen back end runs it: steps, each of which turns some numbers of a position
/// into others. Built-in layers and users' modules both become programs.
namespace c4::eigen {

struct Operation;

/// Some of a tensor's numbers, as a matrix in the order that a step wants. The one at (i, j) is the
/// tensor's at `rows[i] + columns[j]`.
struct Array {
  std::string tensor;
  std::vector<int> rows;
  std::vector<int> columns{0};
  std::vector<float> constants;  ///< in place of a tensor

  [[nodiscard]] int size() const { return static_cast<int>(rows.size() * columns.size()); }
  [[nodiscard]] bool is_learned() const { return !tensor.empty() && !is_buffer(tensor); }
};

/// An earlier step's output, or an array, which is the same for all positions.
struct Source {
  int index = 0;
  bool is_array = false;
};

/// operations.hpp says what each operation makes of `inputs`, `sizes` and `numbers`.
struct Step {
  const Operation* operation = nullptr;
  std::vector<Source> inputs;
  int width = 0;  ///< of its output for one position
  std::vector<int> sizes;
  std::vector<float> numbers;
  bool has_relu = false;  ///< on its output, if the operation `takes_relu`
};

/// The steps from a board to the network's outputs.
struct Route {
  std::vector<Step> steps;
  std::optional<int> policy;
  std::optional<int> value;
  std::optional<int> before_tanh;  ///< of the value. Its gradient is exact even where that is 1
};

/// Each number of a tensor is in exactly one array.
struct Program {
  std::map<std::string, std::vector<std::int64_t>> shapes;  ///< of the tensors
  std::vector<Array> arrays;
  Route playing;
  Route learning;
  std::optional<Patterns> patterns;  ///< then the first array has their tables
};

/// The architecture must be one of layers.
Program program_of(const Architecture& architecture);

}  // namespace c4::eigen
