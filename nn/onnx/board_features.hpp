#pragma once

#include <string>
#include <vector>

#include "nn/onnx/graph.hpp"

namespace c4 {

/// What a network's first layer reads, worked out in the graph from the two planes of discs. All
/// of it is whole numbers in floats, so it is exact.
class BoardFeatures {
 public:
  BoardFeatures(OnnxGraph& graph, const std::string& board, Encoding encoding);

  /// [batch, inputs], as encode() writes them for this layer.
  std::string inputs_of(const Layer& layer);

  /// [batch, outputs]: a pattern layer's sums, before its bias.
  std::string pattern_sums(const Layer& layer, const std::string& weight);

 private:
  std::string winning_cells(const std::string& discs);
  std::string playable_cells();
  /// One of two tensors for each position.
  std::string by_turn(const std::string& if_first, const std::string& if_second);
  /// [batch, tables]: the row that each position picks in each.
  std::string pattern_rows(const Patterns& patterns, const std::string& terms, bool mirror);

  OnnxGraph& graph_;
  bool has_turn_;
  std::vector<std::string> planes_;  // each [batch, cell], in the encoding's order
  std::string taken_;
  std::string ply_;   // [batch, 1]
  std::string turn_;  // [batch, 1]
};

}  // namespace c4
