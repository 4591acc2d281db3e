#pragma once

#include <vector>

#include "nn/encoding.hpp"
#include "nn/torch/support.hpp"

namespace c4 {

/// Any number of boards as two int64 tensors of one shape, laid out as in engine/board.hpp. The top
/// bits are clear, so a signed right shift is a plain one.
struct TensorBoards {
  torch::Tensor mine;
  torch::Tensor taken;
};

/// The rules of engine/bitboard.hpp, on tensors. Nothing here waits for the device.
class TensorRules {
 public:
  explicit TensorRules(torch::Device device)
      : one_step_(on(device, {1, column_stride - 1, column_stride, column_stride + 1})),
        two_steps_(2 * one_step_),
        columns_(on(device, listed(column_count, column_cells))),
        cells_(on(device, listed(cell_count, [](int cell) { return numbered_cell(cell); }))) {}

  [[nodiscard]] static torch::Tensor playable(const TensorBoards& boards) {
    return (boards.taken + std::int64_t{bottom_row}) & std::int64_t{all_cells};
  }

  /// Adds a last dimension of 7.
  [[nodiscard]] torch::Tensor legal(const TensorBoards& boards) const {
    return (playable(boards).unsqueeze(-1) & columns_) != 0;
  }

  [[nodiscard]] TensorBoards after(const TensorBoards& boards, const torch::Tensor& columns) const {
    return {boards.mine ^ boards.taken, boards.taken | (playable(boards) & columns_.take(columns))};
  }

  /// Whether the move just played made four.
  [[nodiscard]] torch::Tensor is_lost(const TensorBoards& boards) const {
    const torch::Tensor discs = (boards.mine ^ boards.taken).unsqueeze(-1);
    const torch::Tensor pairs = discs & discs.bitwise_right_shift(one_step_);
    return (pairs & pairs.bitwise_right_shift(two_steps_)).any(-1);
  }

  /// A perceptron's inputs, in a new last dimension. `turn` is 1 where the second player moves.
  [[nodiscard]] torch::Tensor encode(const TensorBoards& boards, const torch::Tensor& turn,
                                     Encoding encoding) const {
    std::vector<torch::Tensor> planes{boards.mine, boards.mine ^ boards.taken};
    if (encoding == Encoding::threats) {
      const torch::Tensor empty = boards.taken ^ std::int64_t{all_cells};
      planes.insert(planes.end(), {completing(planes[0]) & empty, completing(planes[1]) & empty,
                                   playable(boards)});
    }
    const torch::Tensor cells = (torch::stack(planes, -1).unsqueeze(-1) & cells_) != 0;
    return torch::cat({cells.flatten(-2), turn.unsqueeze(-1)}, -1).to(torch::kFloat);
  }

 private:
  static torch::Tensor on(torch::Device device, const std::vector<std::int64_t>& values) {
    return torch::tensor(values).to(device);
  }

  static std::vector<std::int64_t> listed(int count, Bitboard (*cells)(int)) {
    std::vector<std::int64_t> values(count);
    for (int i = 0; i < count; ++i) {
      values[i] = static_cast<std::int64_t>(cells(i));
    }
    return values;
  }

  /// The cells that would make four. Bits that a shift pushes off the board mean nothing.
  [[nodiscard]] torch::Tensor completing(const torch::Tensor& discs) const {
    const torch::Tensor all = discs.unsqueeze(-1);
    const torch::Tensor before = all.bitwise_left_shift(one_step_);
    const torch::Tensor after = all.bitwise_right_shift(one_step_);
    const torch::Tensor lines = (before & all.bitwise_left_shift(two_steps_) &
                                 (before.bitwise_left_shift(two_steps_) | after)) |
                                (after & all.bitwise_right_shift(two_steps_) &
                                 (after.bitwise_right_shift(two_steps_) | before));
    return lines.select(-1, 0) | lines.select(-1, 1) | lines.select(-1, 2) | lines.select(-1, 3);
  }

  torch::Tensor one_step_;
  torch::Tensor two_steps_;
  torch::Tensor columns_;
  torch::Tensor cells_;
};

}  // namespace c4
