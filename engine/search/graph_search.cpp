#include <algorithm>
#include <limits>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "engine/search/guided.hpp"
#include "engine/search/one_ahead.hpp"
#include "engine/search/puct.hpp"
#include "engine/softmax.hpp"

namespace c4 {
namespace {

constexpr float prior_weight = 1;
constexpr float prior_temperature = 0.3F;  // turns values into logits
constexpr float even_share = 0.2F;         // of the priors, so that no move is ruled out
constexpr float best_move_weight = 0.5F;   // in a node's value, against the mean over its visits
constexpr float visit_bonus = 0.3F;
constexpr float at_best_as_good_as_a_sure_draw = -1;

struct Node;

struct Edge {
  Node* child = nullptr;
  Column move = 0;
  int visits = 0;
  float prior = 0;
};

/// Values and outcomes are for the side to move.
struct Node {
  Board board;
  ColumnScores logits{};
  float value = 0;
  int low = -1;  // the outcome is proven to lie from `low` to `high`
  int high = 1;
  int visits = 0;
  std::span<Edge> edges;  // the safe moves, once it is expanded

  [[nodiscard]] bool is_proven() const { return low == high; }

  /// Whether searching this move could still raise the outcome.
  [[nodiscard]] bool is_open(const Edge& edge) const { return -edge.child->low > low; }

  /// Also catches up with children that changed by way of another parent.
  void refresh() {
    low = high = -1;
    float best = -1;
    for (const Edge& edge : edges) {
      low = std::max(low, -edge.child->high);
      high = std::max(high, -edge.child->low);
      best = std::max(best, -edge.child->value);
    }
    float sum = best;
    float count = 1;
    for (const Edge& edge : edges) {
      const auto weight = static_cast<float>(is_open(edge) ? edge.visits : 0);
      sum -= weight * edge.child->value;
      count += weight;
    }
    value = std::clamp(std::lerp(sum / count, best, best_move_weight), static_cast<float>(low),
                       static_cast<float>(high));
  }

  /// A node that is not proven has an open move.
  [[nodiscard]] Edge& most_urgent() const {
    const Puct puct(prior_weight, visits);
    auto best = std::ranges::find_if(edges, [&](const Edge& edge) { return is_open(edge); });
    float best_urgency = std::numeric_limits<float>::lowest();
    for (auto edge = best; edge != edges.end(); ++edge) {
      const float urgency = puct.bonus(edge->prior, edge->visits) - edge->child->value;
      if (is_open(*edge) && urgency > best_urgency) {
        best = edge;
        best_urgency = urgency;
      }
    }
    return *best;
  }

  [[nodiscard]] float bonus(const Edge& edge) const {
    return visit_bonus * (static_cast<float>(edge.visits) + (edge.prior / 100)) /
           static_cast<float>(1 + visits);
  }

  [[nodiscard]] float score(const Edge& edge) const {
    const Node& child = *edge.child;
    if (child.high < 0) {
      return surely_wins;
    }
    // Of lost moves, the one that took longest to refute is the best hope.
    if (child.low > 0) {
      return surely_loses + bonus(edge);
    }
    // A proven draw gets no more visits, so it borrows the largest bonus.
    if (child.is_proven()) {
      return bonus(std::ranges::max(edges, {}, [&](const Edge& other) { return bonus(other); }));
    }
    return is_open(edge) ? bonus(edge) - child.value : at_best_as_good_as_a_sure_draw;
  }
};

class Graph {
 public:
  Graph(const Evaluator& network, bool has_policy) : network_(network), has_policy_(has_policy) {}

  Node& root(const Board& board) {
    Node& node = nodes_.try_emplace(board.symmetric_key(), Node{.board = board}).first->second;
    if (has_policy_) {
      unevaluated_.push_back(&node);
    }
    evaluate_new_nodes();
    return node;
  }

  /// Expands the most urgent node below this one. Returns false if it found a proof instead.
  bool grow(Node& node) {
    if (node.edges.empty()) {
      expand(node);
      return true;
    }
    node.refresh();
    if (node.is_proven()) {
      return false;
    }
    Edge& edge = node.most_urgent();
    const bool grew = grow(*edge.child);
    edge.visits += grew ? 1 : 0;
    node.visits += grew ? 1 : 0;
    node.refresh();
    return grew;
  }

 private:
  /// Forced moves are played out, and the position after them is evaluated instead.
  Node& node_of(const Board& board) {
    const auto [entry, is_new] = nodes_.try_emplace(board.symmetric_key(), Node{.board = board});
    Node& node = entry->second;
    if (const std::optional<int> outcome = dead_end_outcome(board)) {
      node.value = static_cast<float>(node.low = node.high = *outcome);
    } else if (is_new && std::has_single_bit(board.safe_moves())) {
      add_edges(node);
      forced_.push_back(&node);
    } else if (is_new) {
      unevaluated_.push_back(&node);
    }
    return node;
  }

  void evaluate_new_nodes() {
    std::array<Board, column_count> boards{};
    std::array<Evaluation, column_count> answers{};
    const std::size_t count = unevaluated_.size();
    std::ranges::transform(unevaluated_, boards.begin(), &Node::board);
    network_.evaluate(std::span(boards).first(count), std::span(answers).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      unevaluated_[i]->logits = answers[i].scores;
      unevaluated_[i]->value = answers[i].value;
    }
    for (Node* node : forced_) {
      node->refresh();
    }
    unevaluated_.clear();
    forced_.clear();
  }

  void add_edges(Node& node) {
    const Bitboard moves = node.board.safe_moves();
    const std::size_t count = std::popcount(moves);
    node.edges = {std::pmr::polymorphic_allocator<Edge>(&memory_).allocate(count), count};
    Edge* next = node.edges.data();
    for_each_column(moves, [&](Column move) {
      std::construct_at(next++, Edge{.child = &node_of(node.board.after(move)), .move = move});
    });
  }

  void expand(Node& node) {
    add_edges(node);
    evaluate_new_nodes();
    if (!has_policy_) {
      for (const Edge& edge : node.edges) {
        node.logits[edge.move] = -edge.child->value / prior_temperature;
      }
    }
    const ColumnScores priors = softmax(node.logits, node.board.safe_moves());
    for (Edge& edge : node.edges) {
      edge.prior =
          std::lerp(priors[edge.move], 1 / static_cast<float>(node.edges.size()), even_share);
    }
    node.refresh();
  }

  const Evaluator& network_;
  bool has_policy_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<Bitboard, Node, Folded> nodes_{&memory_};
  std::vector<Node*> unevaluated_;
  std::vector<Node*> forced_;  // each after its child
};

}  // namespace

GraphResult search_graph(const Evaluator& network, const GraphSettings& settings,
                         const Board& board) {
  GraphResult result{.scores = plain_scores(board)};
  if (plain_outcome(board)) {
    return result;
  }
  Graph graph(network, settings.has_policy);
  Node& root = graph.root(board);
  while (result.expansions < settings.expansions && !root.is_proven()) {
    result.expansions += graph.grow(root) ? 1 : 0;
  }
  for (const Edge& edge : root.edges) {
    result.scores[edge.move] = root.score(edge);
  }
  return result;
}

}  // namespace c4
