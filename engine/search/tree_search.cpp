#include <numeric>
#include <ranges>
#include <vector>

#include "engine/search/guided.hpp"
#include "engine/search/one_ahead.hpp"
#include "engine/search/tree_node.hpp"

namespace c4 {
namespace {

float exponential_draw(Rng& rng) { return static_cast<float>(1e-12 - std::log(1 - rng.uniform())); }

/// Gumbel's way to spend a few simulations at the root: equal visits for the moves in the running,
/// and then the worse half drops out.
class SequentialHalving {
 public:
  SequentialHalving() = default;
  SequentialHalving(Bitboard moves, int simulations, Rng& rng)
      : running_(moves),
        per_phase_(simulations / std::max<int>(1, std::bit_width(std::popcount(moves) - 1U))) {
    for_each_column(moves, [&](Column move) { noise_[move] = -std::log(exponential_draw(rng)); });
    begin_phase();
  }

  Column next(const TreeNode& root) {
    if (behind(root) == 0) {
      const int kept = std::max(2, (std::popcount(running_) + 1) / 2);
      for (Bitboard rest = std::exchange(running_, 0); rest != 0 && std::popcount(running_) < kept;
           rest &= ~running_) {
        running_ |= rest & column_cells(best_of(root, rest));
      }
      begin_phase();
    }
    return best_of(root, behind(root));
  }

  [[nodiscard]] Column winner(const TreeNode& root) const { return best_of(root, running_); }

 private:
  void begin_phase() { quota_ += std::max(1, per_phase_ / std::popcount(running_)); }

  /// The moves in the running with the fewest visits, if those are short of the quota.
  [[nodiscard]] Bitboard behind(const TreeNode& root) const {
    int fewest = quota_ - 1;
    for_each_column(running_, [&](Column move) { fewest = std::min(fewest, root.visits[move]); });
    Bitboard moves = 0;
    for_each_column(running_, [&](Column move) {
      moves |= root.visits[move] == fewest ? running_ & column_cells(move) : 0;
    });
    return moves;
  }

  [[nodiscard]] Column best_of(const TreeNode& root, Bitboard moves) const {
    ColumnScores scores = root.improved_logits();
    std::ranges::transform(scores, noise_, scores.begin(), std::plus());
    return highest_column(scores, moves);
  }

  Bitboard running_ = 0;
  int per_phase_ = 0;
  int quota_ = 0;
  ColumnScores noise_{};
};

class Tree {
 public:
  /// Returns the position that it needs evaluated, if any. So does descend().
  const Board* start(const Board& board, const TreeSettings& settings, Rng& rng) {
    settings_ = &settings;
    rng_ = &rng;
    nodes_.clear();
    path_.clear();
    const Bitboard moves = sensible_moves(board);
    const std::optional<int> outcome = plain_outcome(board);
    add_node(board, moves, outcome);
    if (outcome) {
      nodes_[0].means.fill(nodes_[0].value);
      return nullptr;
    }
    return &nodes_[0].board;
  }

  const Board* descend() {
    path_.clear();
    int index = 0;
    while (!nodes_[index].is_proven) {
      const Column move = select(index);
      path_.push_back({.node = index, .move = move});
      if (nodes_[index].children[move] == 0) {
        const Board child = nodes_[index].board.after(move);
        nodes_[index].children[move] = static_cast<int>(nodes_.size());
        add_node(child, child.safe_moves(), dead_end_outcome(child));
        if (!nodes_.back().is_proven) {
          return &nodes_.back().board;
        }
      }
      index = nodes_[index].children[move];
    }
    back_up(nodes_[index]);
    return nullptr;
  }

  void take(const Evaluation& evaluation) {
    nodes_.back().take(evaluation);
    back_up(nodes_.back());
    if (nodes_.size() > 1) {
      return;
    }
    if (is_gumbel()) {
      halving_ = SequentialHalving(nodes_[0].moves, settings_->simulations, *rng_);
    } else {
      add_dirichlet_noise(nodes_[0]);
    }
  }

  [[nodiscard]] TreeResult result() const {
    const TreeNode& root = nodes_[0];
    if (root.is_proven) {
      Bitboard best = 0;
      for_each_column(root.moves & ~root.unproven, [&](Column move) {
        best |= root.means[move] == root.value ? root.moves & column_cells(move) : 0;
      });
      return {.move = random_column(best, *rng_), .policy = softmax({}, best), .value = root.value};
    }
    TreeResult found;
    if (is_gumbel()) {
      found = {.move = halving_.winner(root),
               .policy = softmax(root.improved_logits(), root.moves)};
    } else {
      std::ranges::transform(root.visits, found.policy.begin(), [&](int visits) {
        return static_cast<float>(visits) / static_cast<float>(root.visit_count);
      });
      found.move = sampled_column(found.policy, root.moves, *rng_);
    }
    const ColumnScores values = root.move_values();
    found.value = std::inner_product(values.begin(), values.end(), found.policy.begin(), 0.0F);
    return found;
  }

 private:
  struct Step {
    int node = 0;
    Column move = 0;
  };

  [[nodiscard]] bool is_gumbel() const { return settings_->policy == TreePolicy::gumbel; }

  void add_node(const Board& board, Bitboard moves, std::optional<int> outcome) {
    nodes_.push_back({.board = board,
                      .moves = moves,
                      .unproven = outcome ? 0 : moves,
                      .value = static_cast<float>(outcome.value_or(0)),
                      .is_proven = outcome.has_value()});
  }

  Column select(int index) {
    const TreeNode& node = nodes_[index];
    if (std::has_single_bit(node.moves)) {
      return first_column(node.moves);
    }
    if (!is_gumbel()) {
      return node.puct_move(static_cast<float>(settings_->exploration));
    }
    return index == 0 ? halving_.next(node) : node.gumbel_move();
  }

  void back_up(const TreeNode& leaf) {
    float value = leaf.value;
    bool is_certain = leaf.is_proven;
    for (const auto& step : std::views::reverse(path_)) {
      TreeNode& node = nodes_[step.node];
      node.note_visit(step.move, -value, is_certain);
      is_certain = node.is_proven;
      value = is_certain ? node.value : -value;
    }
  }

  /// With a concentration of 1, which makes it exponential draws over their sum.
  void add_dirichlet_noise(TreeNode& root) {
    ColumnScores draws{};
    float sum = 0;
    for_each_column(root.moves, [&](Column move) { sum += draws[move] = exponential_draw(*rng_); });
    for (Column move = 0; move < column_count; ++move) {
      root.priors[move] =
          std::lerp(root.priors[move], draws[move] / sum, static_cast<float>(settings_->noise));
    }
  }

  const TreeSettings* settings_ = nullptr;
  Rng* rng_ = nullptr;
  std::vector<TreeNode> nodes_;
  std::vector<Step> path_;
  SequentialHalving halving_;
};

}  // namespace

void search_trees(const Evaluator& network, const TreeSettings& settings,
                  std::span<const Board> boards, std::span<Rng> rngs,
                  std::span<TreeResult> results) {
  thread_local std::vector<Tree> trees;
  trees.resize(std::max(trees.size(), boards.size()));
  std::vector<Board> leaves;
  std::vector<std::size_t> askers;
  std::vector<Evaluation> answers;
  for (int simulation = 0; simulation <= settings.simulations; ++simulation) {
    leaves.clear();
    askers.clear();
    for (std::size_t i = 0; i < boards.size(); ++i) {
      if (const Board* leaf =
              simulation == 0 ? trees[i].start(boards[i], settings, rngs[i]) : trees[i].descend()) {
        leaves.push_back(*leaf);
        askers.push_back(i);
      }
    }
    answers.resize(leaves.size());
    network.evaluate(leaves, answers);
    for (std::size_t row = 0; row < askers.size(); ++row) {
      trees[askers[row]].take(answers[row]);
    }
  }
  for (std::size_t i = 0; i < boards.size(); ++i) {
    results[i] = trees[i].result();
  }
}

}  // namespace c4
