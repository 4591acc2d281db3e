#include "lab/trainers.hpp"

#include "train/user_trainer.hpp"

namespace c4 {

const Registry<TrainerKind>& trainers() {
  static const Registry<TrainerKind> all{{
      C4_KIND(TrainerKind, normal_trainer),
      C4_KIND(TrainerKind, genetic_trainer),
      C4_KIND(TrainerKind, strategies_trainer),
      C4_KIND(TrainerKind, population_based_trainer),
      C4_KIND(TrainerKind, climbing_trainer),
  }};
  return all;
}

const TrainerKind& trainer_named(std::string_view name) {
  static const TrainerKind users = C4_KIND(TrainerKind, user_trainer);
  return name == users.name ? users : trainers().at(name);
}

std::set<std::string_view> cycle_nouns() {
  std::set<std::string_view> nouns;
  for (const TrainerKind& trainer : trainers().kinds) {
    if (trainer.cycle) {
      nouns.insert(trainer.cycle->noun);
    }
  }
  return nouns;
}

}  // namespace c4
