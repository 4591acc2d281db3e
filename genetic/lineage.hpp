#pragma once

#include "base/json.hpp"
#include "train/learners/learner_settings.hpp"
#include "train/learners/learner_values.hpp"

namespace c4 {

/// A member's place in the family tree. Founders have ids from 0, and children the next free ones.
struct Lineage {
  std::uint64_t id = 0;
  std::optional<std::uint64_t> parent;
  std::uint64_t born = 0;  ///< the generation after which it was made; 0 for a founder
  Traits traits;
  LearnerValues values;
  std::uint64_t depth = 0;  ///< births since its founder
  std::uint64_t games = 0;  ///< that the population had played when it was made
};

/// A member's part in one generation.
struct Placing {
  Lineage lineage;
  std::uint64_t wins = 0;
  bool is_culled = false;
};

struct GenerationReport {
  std::uint64_t number = 0;      ///< from 1
  std::vector<Placing> ranking;  ///< best first
  int culled = 0;
  int diverged = 0;  ///< of those
};

/// As the metrics and lineage.json have them.
Json record(const Lineage& lineage);
Json record(const Placing& placing);
Json record(const GenerationReport& generation);

}  // namespace c4
