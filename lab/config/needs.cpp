#include "lab/config/needs.hpp"

#include <algorithm>

namespace c4 {
namespace {

struct Condition {
  const char* key;
  const char* text;
  bool (*is_met)(const Config&);
};

struct Rule {
  Condition need;
  std::vector<std::string> of;  ///< keys, or with a dot at the end, sections
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WHEN(condition) [](const Config& config) { return config.condition; }

std::vector<Rule> genetic_rules() {
  return {
      {{"trainer", "`trainer: genetic`", WHEN(is_genetic())}, {"genetic.", "learner.learn_from"}},
      {{"genetic.pairing", "`random` or `swiss` pairing",
        WHEN(genetic().pairing != PairingKind::all)},
       {"genetic.rounds"}},
      {{"genetic.population", "a population of 4 or more", WHEN(genetic().population >= 4)},
       {"genetic.shared_series"}},
      {{"genetic.cull", "a cull above 0", WHEN(genetic().cull > 0)},
       {"genetic.selection", "genetic.tournament", "genetic.elite", "genetic.inherit_optimiser",
        "genetic.crossover.", "genetic.mutation."}},
      {{"genetic.selection", "`genetic.selection: tournament`",
        WHEN(genetic().selection.kind == SelectionKind::tournament)},
       {"genetic.tournament"}},
      {{"genetic.selection", "`tournament` or `random` selection",
        WHEN(genetic().selection.kind != SelectionKind::best)},
       {"genetic.elite"}},
      {{"genetic.crossover.rate", "a crossover rate above 0", WHEN(genetic().crossover.rate > 0)},
       {"genetic.crossover.kind"}},
      {{"genetic.mutation.rate", "a mutation rate above 0", WHEN(genetic().mutation.rate > 0)},
       {"genetic.mutation.kind", "genetic.mutation.low", "genetic.mutation.high",
        "genetic.mutation.sigma"}},
      {{"genetic.mutation.kind", "`genetic.mutation.kind: scale`",
        WHEN(genetic().mutation.kind == MutationKind::scale)},
       {"genetic.mutation.low", "genetic.mutation.high"}},
      {{"genetic.mutation.kind", "`genetic.mutation.kind: gaussian`",
        WHEN(genetic().mutation.kind == MutationKind::gaussian)},
       {"genetic.mutation.sigma"}},
  };
}

/// For the keys that shape an update of the weights.
std::vector<Rule> update_rules() {
  std::vector<std::string> keys{"learner.table_boost",
                                "learner.update",
                                "learner.good_moves",
                                "learner.loss",
                                "learner.learn_from",
                                "learner.lambda",
                                "learner.replay.",
                                "learner.decay.",
                                "learner.adam.",
                                "genetic.shared_series",
                                "genetic.inherit_optimiser",
                                "genetic.mutation.learning_rate",
                                "genetic.mutation.momentum"};
  const Rule has_rate{{"learner.rate", "a learning rate above 0", WHEN(learner().adam.rate > 0)},
                      keys};
  keys.emplace_back("learner.rate");
  return {{{"genetic.learn", "members that learn", WHEN(genetic().learn || !config.is_genetic())},
           keys},
          has_rate};
}

#undef WHEN

}  // namespace

std::vector<Need> needs_of(const std::string& key) {
  const auto covers = [&](const std::string& name) {
    return name.ends_with('.') ? key.starts_with(name) : key == name;
  };
  std::vector<Need> needs;
  for (const auto& rules : {genetic_rules(), update_rules()}) {
    for (const Rule& rule : rules) {
      if (std::ranges::any_of(rule.of, covers)) {
        needs.push_back(need(rule.need.key, rule.need.text, rule.need.is_met));
      }
    }
  }
  return needs;
}

}  // namespace c4
