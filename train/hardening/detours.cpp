#include "train/hardening/detours.hpp"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/lists.hpp"

namespace c4 {
namespace {

// Costs are rough counts of the new mistakes that a change of mind will bring.

constexpr double impossible = 1e30;

/// An edit also tips close calls elsewhere.
double cost_of_edit(double gap) { return 30 * gap; }

/// A guess, until it is tried. A new move opens a tree that is the larger the earlier it comes.
double cost_of_new_ground(int ply) { return 3e-5 * std::pow(1.7, cell_count - 4 - ply); }

/// A move with this logit is taken for a win, until it is tried.
constexpr float logit_of_a_win = 1.5F;
/// With more mistakes, trying the detours takes longer than the next round, which tries them all.
constexpr std::size_t most_mistakes_to_try = 1500;
constexpr int most_tries = 12;

/// Works back from each mistake. A move is avoided either where it is made, by preferring another
/// column, or earlier, by avoiding every move that leads to it. Each move gets the cheaper of
/// these.
class Planner {
 public:
  Planner(const TableEditor& network, const Strategy& strategy, const Preferences& taught,
          solver::Solver& solver)
      : network_(network), strategy_(strategy), taught_(taught), solver_(solver) {
    for (const Move& mistake : strategy.mistakes()) {
      std::unordered_set<MoveKey, Folded> seen;
      count_mistake_after(mistake, seen);
      steps_.at(mistake.key()).is_mistake = true;
    }
  }

  [[nodiscard]] bool will_try() const {
    return strategy_.mistakes().size() <= most_mistakes_to_try;
  }

  /// The changes that avoid every mistake at the least cost, as far as costs are known.
  std::vector<Preference> cheapest() {
    for (auto& [key, step] : steps_) {
      step.plan.reset();
    }
    std::vector<Preference> chosen;
    std::unordered_set<MoveKey, Folded> seen;
    for (const Move& mistake : strategy_.mistakes()) {
      carry_out(mistake, seen, chosen);
    }
    return chosen;
  }

  /// Counts the mistakes after each better move. Returns false if none is news.
  bool try_out(std::span<const Preference> chosen, Workers& workers) {
    std::vector<Move> untried;
    for (const Preference& preference : chosen) {
      if (const Move move{preference.board, preference.better}; !tried_.contains(move.key())) {
        untried.push_back(move);
      }
    }
    std::vector<double> costs(untried.size());
    workers.for_each(untried.size(), [&](std::size_t i) {
      Workers alone = workers.alone();
      costs[i] = mistakes_after(untried[i], alone);
    });
    for (std::size_t i = 0; i < untried.size(); ++i) {
      tried_[untried[i].key()] = costs[i];
    }
    return std::ranges::any_of(costs, [](double cost) { return cost > 0; });
  }

 private:
  struct Plan {
    double cost = impossible;       // for each of the mistakes that it avoids
    std::optional<Column> instead;  // or else it never comes here
  };

  /// A move of the strategy that can lead to a mistake.
  struct Step {
    std::vector<Move> ways;  // the strategy's own moves that come just before it
    int mistakes = 0;        // that can follow it
    bool is_mistake = false;
    std::optional<Plan> plan;
  };

  /// Counts one mistake for this move, and once for each move that can lead to it.
  void count_mistake_after(const Move& move, std::unordered_set<MoveKey, Folded>& seen) {
    if (seen.insert(move.key()).second) {
      Step& step = steps_[move.key()];
      if (step.mistakes++ == 0) {
        step.ways = strategy_.ways_to(move.board);
      }
      for (const Move& way : step.ways) {
        count_mistake_after(way, seen);
      }
    }
  }

  /// How many the network would make if it played this move, and then went on as it does now.
  double mistakes_after(const Move& move, Workers& workers) const {
    if (!keeps_the_win(solver_, move)) {
      return impossible;
    }
    std::vector<Board> replies;
    for_each_column(move.after().safe_moves(),
                    [&](Column reply) { replies.push_back(move.after().after(reply)); });
    const Strategy sequel(network_, replies, solver_, workers, [](auto... /*progress*/) {});
    return static_cast<double>(sequel.mistakes().size());
  }

  /// The cheapest other column in this very position.
  Plan play_otherwise(const Move& move, const Step& step) {
    const ColumnScores logits = move_logits(network_, move.board);
    // A detour around a cluster of mistakes tends to meet another, so it is cheap only if tried.
    const double guess = cost_of_new_ground(move.board.ply()) / (will_try() ? 3 : 1);
    Plan best;
    for_each_column(move.board.safe_moves() & ~column_cells(move.column), [&](Column column) {
      const Move other{move.board, column};
      const auto tried = tried_.find(other.key());
      const double gap = std::max(0.0F, logits[move.column] - logits[column]) + (2 * close_call);
      const double risk = tried != tried_.end() ? tried->second : guess;
      const double cost = (cost_of_edit(gap) + risk) / (will_try() ? step.mistakes : 1);
      // Only a mistake is reason to go back on what was taught, or two moves would take turns.
      const bool seems_good = logits[column] > logit_of_a_win && !taught_.contains(other.key());
      if (risk < impossible && cost < best.cost &&
          (step.is_mistake ? keeps_the_win(solver_, other) : seems_good)) {
        best = {.cost = cost, .instead = column};
      }
    });
    return best;
  }

  /// The cheapest way never to make this move.
  const Plan& plan(const Move& move) {
    Step& step = steps_.at(move.key());
    if (!step.plan) {
      const Plan here = play_otherwise(move, step);
      double earlier = step.ways.empty() ? impossible : 0;
      for (const Move& way : step.ways) {
        earlier += earlier < here.cost ? plan(way).cost : 0;
      }
      step.plan = earlier < here.cost ? Plan{.cost = earlier} : here;
    }
    return *step.plan;
  }

  /// Adds the changes of a move's plan, which may be spread over the moves before it.
  void carry_out(const Move& move, std::unordered_set<MoveKey, Folded>& seen,
                 std::vector<Preference>& chosen) {
    if (!seen.insert(move.key()).second) {
      return;
    }
    if (const std::optional<Column> instead = plan(move).instead) {
      chosen.push_back({.board = move.board, .better = *instead, .worse = move.column});
      return;
    }
    for (const Move& way : steps_.at(move.key()).ways) {
      carry_out(way, seen, chosen);
    }
  }

  const TableEditor& network_;
  const Strategy& strategy_;
  const Preferences& taught_;
  solver::Solver& solver_;
  std::unordered_map<MoveKey, Step, Folded> steps_;
  std::unordered_map<MoveKey, double, Folded> tried_;  // the mistakes after each detour so far
};

}  // namespace

std::vector<Preference> detours(const TableEditor& network, const Strategy& strategy,
                                const Preferences& taught, solver::Solver& solver,
                                Workers& workers) {
  Planner planner(network, strategy, taught, solver);
  std::vector<Preference> chosen = planner.cheapest();
  for (int i = 0; i < most_tries && planner.will_try() && planner.try_out(chosen, workers); ++i) {
    chosen = planner.cheapest();
  }
  return chosen;
}

}  // namespace c4
