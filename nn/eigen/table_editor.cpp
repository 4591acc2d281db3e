#include "nn/eigen/table_editor.hpp"

#include <map>

#include "nn/eigen/layers.hpp"

namespace c4 {
namespace {

/// Calls `visit(row, side)` for each row that the position picks: side 1 is its mirror image.
void for_each_row(const Patterns& patterns, const Board& board, auto visit) {
  const PatternIndex index = patterns.index();
  for (int block = 0; block < patterns.block_count(); ++block) {
    const PatternIndex::Block rows = index.look_up(board, block);
    for (int k = 0; k < rows.size; ++k) {
      visit(rows.own[k], 0);
      visit(rows.mirrored[k], 1);
    }
  }
}

}  // namespace

struct TableEditor::Parts {
  Architecture architecture;  // with no tanh
  eigen::Arrays weights;
  eigen::Arrays unused_gradients;
  Eigen::ArrayXf use;  // of each row, as a share of positions

  [[nodiscard]] const Patterns& patterns() const { return architecture.layers[0].patterns.value(); }

  /// Adds `sign` times the gradient of a position's logit to that of each row.
  void add_slopes(const Board& board, float sign, std::map<int, Eigen::VectorXf>& slopes) {
    Evaluation now;
    eigen::evaluate(architecture, weights, {&board, 1}, {&now, 1});
    const Eigen::Index width = weights[0].weight.rows();
    eigen::Buffer buffer;
    eigen::Batch errors = buffer.reshape(2 * width, 1);
    // A value's error is its distance from the target.
    eigen::add_gradients(architecture, weights, {.boards = {board}, .values = {now.value - sign}},
                         0, 1, unused_gradients, errors);
    for_each_row(patterns(), board, [&](int row, int side) {
      Eigen::VectorXf& slope = slopes.try_emplace(row, Eigen::VectorXf::Zero(width)).first->second;
      for (Eigen::Index i = 0; i < width; ++i) {
        slope[i] += errors((side * width) + eigen::turned(board, i, width), 0);
      }
    });
  }
};

TableEditor::TableEditor(const Model& model)
    : parts_(std::make_unique<Parts>(model.architecture,
                                     eigen::to_arrays(model.architecture, model.weights))) {
  parts_->architecture.layers[model.architecture.value.value()].activation = Activation::none;
  parts_->unused_gradients = parts_->weights;
}

TableEditor::~TableEditor() = default;

void TableEditor::logits(std::span<const Board> boards, std::span<float> results) const {
  thread_local std::vector<Evaluation> answers;
  answers.resize(boards.size());
  eigen::evaluate(parts_->architecture, parts_->weights, boards, answers);
  std::ranges::transform(answers, results.begin(), &Evaluation::value);
}

void TableEditor::spare(std::span<const Board> usual) {
  constexpr float least_use = 1e-4F;  // or one rare row would take a whole edit
  Eigen::ArrayXf counts = Eigen::ArrayXf::Zero(parts_->patterns().row_total());
  for (const Board& board : usual) {
    for_each_row(parts_->patterns(), board, [&](int row, int /*side*/) { ++counts[row]; });
  }
  parts_->use = (counts / static_cast<float>(usual.size())) + least_use;
}

void TableEditor::separate(const Board& lower, const Board& higher, float amount) {
  std::map<int, Eigen::VectorXf> slopes;
  parts_->add_slopes(lower, -1, slopes);
  parts_->add_slopes(higher, 1, slopes);
  // Of all steps that move the gap so far, this has the least sum of use times change squared.
  float reach = 0;
  for (const auto& [row, slope] : slopes) {
    reach += slope.squaredNorm() / parts_->use[row];
  }
  if (reach > 0) {
    for (const auto& [row, slope] : slopes) {
      parts_->weights[0].weight.col(row) += slope * (amount / reach / parts_->use[row]);
    }
  }
}

Tensors TableEditor::weights() const {
  return eigen::to_tensors(parts_->architecture, parts_->weights);
}

}  // namespace c4
