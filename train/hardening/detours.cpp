#include "train/hardening/detours.hpp"

#include <cmath>
#include <unordered_map>

namespace c4 {
namespace {

// Costs are rough counts of the new mistakes that a change of mind will bring.

constexpr double impossible = 1e30;

/// An edit also tips close calls elsewhere.
double cost_of_edit(double gap) { return 600 * gap * gap; }

/// A move that was never played opens a tree of new positions, the larger the earlier it comes.
double cost_of_new_ground(int ply) { return 3e-5 * std::pow(1.7, 38 - ply); }

/// A move with this logit is taken for a win, which the next round checks.
constexpr float trusted = 2;

class Planner {
 public:
  Planner(const TableEditor& network, const Strategy& strategy, const Strategy& before,
          const Preferences& taught, solver::Solver& solver)
      : network_(network), strategy_(strategy), before_(before), taught_(taught), solver_(solver) {}

  std::vector<Preference> all() {
    for (const Move& mistake : strategy_.mistakes()) {
      plan(mistake, true);
    }
    std::vector<Preference> chosen;
    for (const Move& mistake : strategy_.mistakes()) {
      carry_out(mistake, chosen);
    }
    return chosen;
  }

 private:
  struct Plan {
    double cost = impossible;
    std::optional<Column> instead;  // or else it never comes here
    bool is_carried_out = false;
  };

  Plan play_otherwise(const Move& move, bool is_mistake) {
    const ColumnScores logits = move_logits(network_, move.board);
    Plan best;
    for_each_column(move.board.safe_moves() & ~column_cells(move.column), [&](Column column) {
      const Move other{move.board, column};
      const bool is_known = strategy_.covers(other) || before_.covers(other);
      const double gap = std::max(0.0F, logits[move.column] - logits[column]) + close_call;
      const double cost = cost_of_edit(gap) + (is_known ? 0 : cost_of_new_ground(move.board.ply()));
      // Only a mistake is reason to go back on what was taught, or two moves would take turns.
      const bool seems_good = logits[column] > trusted && !taught_.contains(other.key());
      if (cost < best.cost && (is_mistake ? keeps_the_win(solver_, other) : seems_good)) {
        best = {.cost = cost, .instead = column};
      }
    });
    return best;
  }

  /// The cheapest way never to make this move.
  double plan(const Move& move, bool is_mistake) {
    if (const auto known = plans_.find(move.key()); known != plans_.end() && !is_mistake) {
      return known->second.cost;
    }
    const Plan here = play_otherwise(move, is_mistake);
    const std::vector<Move> ways = strategy_.ways_to(move.board);
    double earlier = ways.empty() ? impossible : 0;
    for (const Move& way : ways) {
      earlier += earlier < here.cost ? plan(way, false) : 0;
    }
    return (plans_[move.key()] = earlier < here.cost ? Plan{.cost = earlier} : here).cost;
  }

  void carry_out(const Move& move, std::vector<Preference>& chosen) {
    Plan& plan = plans_.at(move.key());
    if (std::exchange(plan.is_carried_out, true)) {
      return;
    }
    if (plan.instead) {
      chosen.push_back({.board = move.board, .better = *plan.instead, .worse = move.column});
      return;
    }
    for (const Move& way : strategy_.ways_to(move.board)) {
      carry_out(way, chosen);
    }
  }

  const TableEditor& network_;
  const Strategy& strategy_;
  const Strategy& before_;
  const Preferences& taught_;
  solver::Solver& solver_;
  std::unordered_map<std::uint64_t, Plan> plans_;
};

}  // namespace

std::vector<Preference> detours(const TableEditor& network, const Strategy& strategy,
                                const Strategy& before, const Preferences& taught,
                                solver::Solver& solver) {
  return Planner(network, strategy, before, taught, solver).all();
}

}  // namespace c4
