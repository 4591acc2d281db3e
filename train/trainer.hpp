#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "train/populations/population.hpp"

namespace c4 {

/// A member's place in the family tree. Founders have ids from 0, and children the next free ones.
struct Lineage {
  std::uint64_t id = 0;
  std::optional<std::uint64_t> parent;
  std::uint64_t born = 0;  ///< the generation after which it was made; 0 for a founder
  Traits traits;
};

/// A member's part in one generation.
struct Placing {
  Lineage lineage;
  std::uint64_t wins = 0;
  bool is_culled = false;
};

/// Thrown when no member has sound weights and outputs any more.
struct Diverged : std::exception {};

struct GenerationReport {
  std::uint64_t number = 0;      ///< from 1
  std::vector<Placing> ranking;  ///< best first
  int culled = 0;
  int diverged = 0;  ///< of those
};

struct StepReport {
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t evaluations = 0;  ///< positions put through a network, in play or in a lesson
  LossTally loss;                 ///< of the series in which it was finite
  bool has_bad_loss = false;      ///< in some series it was not
  std::optional<GenerationReport> generation;  ///< if this step finished one

  static StepReport of(std::span<const SeriesResult> round) {
    StepReport report;
    for (const SeriesResult& series : round) {
      report.games += series.tally.games();
      report.moves += series.moves;
      report.evaluations += series.evaluations + series.loss.positions;
      if (std::isfinite(series.loss.sum)) {
        report.loss += series.loss;
      } else {
        report.has_bad_loss = true;
      }
    }
    return report;
  }
};

struct Champion {
  Tensors weights;
  std::uint64_t games = 0;       ///< that the whole population had played by these weights
  std::uint64_t generation = 0;  ///< the last that had finished, or 0
};

/// A way to train a population. A step is one round of series; a run can stop between any two.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// These two throw Diverged.
  virtual StepReport step() = 0;
  [[nodiscard]] virtual Champion champion() const = 0;

  /// All but the members. Random streams need no more than the counters that name them.
  [[nodiscard]] virtual SavedState save() const = 0;
  virtual void load(SavedState saved) = 0;
};

}  // namespace c4
