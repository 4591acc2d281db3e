#include "nn/onnx/board_features.hpp"

#include "engine/lines.hpp"

namespace c4 {
namespace {

// ONNX's numbers for types.
constexpr int int64_type = 7;
constexpr int bool_type = 9;

template <class Entry>
Tensor matrix(int rows, int columns, Entry entry) {
  Tensor made{.shape = {rows, columns}};
  for (int i = 0; i < rows * columns; ++i) {
    made.values.push_back(static_cast<float>(entry(i / columns, i % columns)));
  }
  return made;
}

}  // namespace

BoardFeatures::BoardFeatures(OnnxGraph& graph, const std::string& board, Encoding encoding)
    : graph_(graph), has_turn_(encoding != Encoding::discs) {
  const std::string planes = has_top_row_first(encoding) ? graph.upside_down(board) : board;
  for (const int side : {0, 1}) {
    const std::string plane =
        graph.apply("Gather", {planes, graph.integers({side})}, {{"axis", 1}});
    planes_.push_back(graph.reshape(plane, {cell_count}));
  }
  taken_ = graph.apply("Add", planes_);
  ply_ = graph.reshape(graph.sum(taken_, 1), {1});
  turn_ = graph.apply("Mod", {ply_, graph.scalar(2)}, {{"fmod", 1}});
  if (encoding == Encoding::threats) {
    planes_.push_back(winning_cells(planes_[0]));
    planes_.push_back(winning_cells(planes_[1]));
    planes_.push_back(playable_cells());
  }
}

std::string BoardFeatures::winning_cells(const std::string& discs) {
  std::vector<Bitboard> lines = all_lines();
  lines.resize(std::max<std::size_t>(1, lines.size()));  // ONNX has no empty matrices
  const std::string members =
      graph_.constant(matrix(cell_count, std::ssize(lines), [&](int cell, int line) {
        return (lines[line] & numbered_cell(cell)) != 0;
      }));
  const std::string ones_short = graph_.apply(
      "Relu", {graph_.apply("Gemm", {discs, members, graph_.scalar(2 - line_length)})});
  const std::string their_cells = graph_.apply("Gemm", {ones_short, members}, {{"transB", 1}});
  return graph_.apply("Min", {their_cells, graph_.apply("Sub", {graph_.scalar(1), taken_})});
}

/// A cell is playable if it is on the floor or on a disc, unless it is taken itself.
std::string BoardFeatures::playable_cells() {
  const Tensor effects = matrix(cell_count, cell_count, [](int disc, int cell) {
    return int{cell == disc + column_count} - int{cell == disc};
  });
  const Tensor floor =
      matrix(1, cell_count, [](int /*only*/, int cell) { return cell < column_count; });
  return graph_.apply("Gemm", {taken_, graph_.constant(effects), graph_.constant(floor)});
}

std::string BoardFeatures::inputs_of(const Layer& layer) {
  std::vector<std::string> parts = planes_;
  if (has_turn_) {
    parts.push_back(graph_.apply("Tile", {turn_, graph_.integers({1, layer.cells()})}));
  }
  return graph_.join(parts);
}

std::string BoardFeatures::by_turn(const std::string& if_first, const std::string& if_second) {
  const std::string by_second = graph_.apply("Cast", {turn_}, {{"to", bool_type}});
  return graph_.apply("Where", {by_second, if_second, if_first});
}

std::string BoardFeatures::pattern_rows(const Patterns& patterns, const std::string& terms,
                                        bool mirror) {
  // For each column, its cells times their rows' weights, plus a number of the column's own.
  const auto by_column = [&](const std::string& plane, auto row_weight, int stride, int start) {
    const Tensor weights = matrix(cell_count, column_count, [&](int cell, Column column) {
      const Column seen = mirror ? column_count - 1 - column : column;
      return cell % column_count == seen ? row_weight(cell / column_count) : 0;
    });
    const Tensor starts = matrix(
        1, column_count, [&](int /*only*/, Column column) { return start + (stride * column); });
    return graph_.apply("Gemm", {plane, graph_.constant(weights), graph_.constant(starts)});
  };
  const std::string firsts = by_turn(planes_[0], planes_[1]);
  const std::string states = by_column(
      graph_.apply("Add", {taken_, firsts}), [](int row) { return 1 << row; },
      PatternIndex::state_count, 0);
  const std::string picked =
      graph_.apply("Gather", {terms, graph_.apply("Cast", {states}, {{"to", int64_type}})});
  std::vector<std::string> tables{graph_.sum(picked, 1),
                                  graph_.apply("Add", {ply_, graph_.scalar(patterns.ply_start())})};

  if (std::ssize(planes_) == plane_count(Encoding::threats)) {
    const std::string depths = graph_.constant(
        matrix(row_count, 1, [](int row, int /*only*/) { return row - row_count; }));
    // Each column's lowest cell, as its row minus the height: so 0 if it has none.
    const auto lowest = [&](const std::string& plane, int weight) {
      const std::string grid = graph_.reshape(plane, {row_count, column_count});
      const std::string least = graph_.apply("ReduceMin", {graph_.apply("Mul", {grid, depths})},
                                             {{"axes", OnnxGraph::Integers{1}}, {"keepdims", 0}});
      const Tensor order = matrix(column_count, column_count, [&](Column from, Column to) {
        return from == (mirror ? column_count - 1 - to : to) ? weight : 0;
      });
      return graph_.apply("MatMul", {least, graph_.constant(order)});
    };
    // A row is linear in its four numbers, so the graph needs only the step for each.
    const PatternIndex index = patterns.index();
    const auto step = [&](auto... unit) {
      return index.threat_row(unit...) - index.threat_row(0, 0, 0, 0);
    };
    const std::string if_no_threats = by_column(
        taken_, [&](int /*row*/) { return step(0, 1, 0, 0); }, step(1, 0, 0, 0),
        index.threat_row(0, 0, row_count, row_count));
    tables.push_back(graph_.apply(
        "Sum", {if_no_threats, lowest(by_turn(planes_[2], planes_[3]), step(0, 0, 1, 0)),
                lowest(by_turn(planes_[3], planes_[2]), step(0, 0, 0, 1))}));
  }
  return graph_.apply("Cast", {graph_.join(tables)}, {{"to", int64_type}});
}

std::string BoardFeatures::pattern_sums(const Layer& layer, const std::string& weight) {
  const Patterns& patterns = *layer.patterns;
  constexpr int states = PatternIndex::state_count;
  const std::string terms = graph_.constant(matrix(
      column_count * states, std::ssize(patterns.groups()),
      [&](int place, int group) { return patterns.term(place / states, place % states, group); }));
  const int width = layer.outputs / 2;
  OnnxGraph::Integers swapped_halves;
  for (int i = 0; i < width; ++i) {
    swapped_halves.push_back((i + (width / 2)) % width);
  }
  std::vector<std::string> sides;
  for (const bool mirror : {false, true}) {
    const std::string sum =
        graph_.sum(graph_.apply("Gather", {weight, pattern_rows(patterns, terms, mirror)}), 1);
    sides.push_back(by_turn(
        sum, graph_.apply("Gather", {sum, graph_.integers(swapped_halves)}, {{"axis", 1}})));
  }
  return graph_.join(sides);
}

}  // namespace c4
