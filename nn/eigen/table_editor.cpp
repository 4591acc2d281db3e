#include "nn/eigen/table_editor.hpp"

#include <map>

#include "nn/eigen/backward.hpp"
#include "nn/eigen/forward.hpp"
#include "nn/eigen/pattern_layer.hpp"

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

constexpr eigen::Source tables{.index = 0, .is_array = true};

eigen::Program with_no_tanh(Architecture architecture) {
  architecture.layers[architecture.value.value()].activation = Activation::none;
  return eigen::program_of(architecture);
}

}  // namespace

struct TableEditor::Parts {
  explicit Parts(const Model& model)
      : weights(std::make_shared<eigen::Layout>(with_no_tanh(model.architecture)), model.weights) {}

  eigen::Weights weights;
  eigen::Schedule playing{weights.layout(), weights.program().playing, /*learns=*/false};
  eigen::Schedule learning{weights.layout(), weights.program().learning, /*learns=*/true};
  eigen::Gradient gradient;
  Eigen::ArrayXf use;  // of each row, as a share of positions

  [[nodiscard]] const Patterns& patterns() const { return weights.program().patterns.value(); }

  /// Adds `sign` times the gradient of a position's logit to that of each row.
  void add_slopes(const Board& board, float sign, std::map<int, Eigen::VectorXf>& slopes) {
    Evaluation now;
    eigen::evaluate(playing, weights, {&board, 1}, {&now, 1});
    const Eigen::Index width = weights.array(tables).rows();
    Workers alone(1);
    // A value's error is its distance from the target.
    gradient.compute_above_tables(learning, weights,
                                  {.boards = {board}, .values = {now.value - sign}}, {}, alone);
    for_each_row(patterns(), board, [&](int row, int side) {
      Eigen::VectorXf& slope = slopes.try_emplace(row, Eigen::VectorXf::Zero(width)).first->second;
      for (Eigen::Index i = 0; i < width; ++i) {
        slope[i] += gradient.table_errors()[(side * width) + eigen::turned(board, i, width)];
      }
    });
  }
};

TableEditor::TableEditor(const Model& model) : parts_(std::make_unique<Parts>(model)) {}

TableEditor::~TableEditor() = default;

void TableEditor::logits(std::span<const Board> boards, std::span<float> results) const {
  thread_local std::vector<Evaluation> answers;
  answers.resize(boards.size());
  eigen::evaluate(parts_->playing, parts_->weights, boards, answers);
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
      parts_->weights.array(tables).col(row) += slope * (amount / reach / parts_->use[row]);
    }
  }
}

Tensors TableEditor::weights() const { return parts_->weights.tensors(); }

}  // namespace c4
