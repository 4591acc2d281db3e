#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/workers.hpp"
#include "nn/tensors.hpp"
#include "train/learners/learner.hpp"
#include "train/learners/learner_values.hpp"
#include "train/populations/noise.hpp"

namespace c4 {

// How a child differs from its parent. Chance has had its say here and no weight has been read, so
// a population can make the child wherever its members are. Weights are numbered through the
// tensors in the order of their names, with buffers left out.

/// Where a child's weight comes from.
enum class Heritage : std::uint8_t { parent, mate, mean };

/// A weight becomes weight * factor + shift.
struct WeightChange {
  std::int32_t index = 0;
  float factor = 1;
  float shift = 0;
};

struct Birth {
  int place = 0;  ///< the member that the child replaces
  int parent = 0;
  int mate = 0;
  std::vector<Heritage> crossover;     ///< for each weight; empty if there is one parent
  std::vector<WeightChange> mutation;  ///< of distinct weights, after the crossover
  bool inherits_optimiser = true;
};

void cross(Tensors& weights, const Tensors& mate, const std::vector<Heritage>& crossover);
void mutate(Tensors& weights, const std::vector<WeightChange>& mutation);

/// Two members, by index, that play a series. In self-play they are the same.
struct Pairing {
  int a = 0;
  int b = 0;
  int number = 0;  ///< its place in the round, which names its random stream
  Traits of_a;
  Traits of_b;
  std::optional<MatchRules> match;   ///< or else they play as in training
  const Player* outsider = nullptr;  ///< who takes the seat of `b`, which must then be `a`
};

/// Neither learns, and all the matches of a round have the same openings and luck.
inline Pairing match_between(int a, int b, std::optional<MatchRules> rules) {
  return {.a = a, .b = b, .of_a = {.rate = 0}, .of_b = {.rate = 0}, .match = rules};
}

struct SeriesResult {
  Tally tally;              ///< for the pairing's `a`
  std::int64_t margin = 0;  ///< the sum of margin_of() its games
  std::uint64_t moves = 0;
  std::uint64_t evaluations = 0;  ///< positions that networks were asked about in play
  LossTally loss;
};

struct PopulationSettings {
  Architecture architecture;
  int members = 1;
  int series_games = 100;
  int shared_series = 0;
  LearnerSettings learner;
  ConfigParts config;  ///< for a learner with settings of its own

  Device device;
  /// A stacked lesson is taken in parts whose layers' outputs are no more than so many numbers.
  std::int64_t lesson_floats = 250'000'000;
};

/// All that a trainer can do with its members. Threads and devices stay behind this interface.
class Population {
 public:
  virtual ~Population() = default;

  [[nodiscard]] virtual int size() const = 0;

  /// Processor seconds that other ranks, or other populations' threads, have spent on its series.
  [[nodiscard]] virtual double cpu_seconds_elsewhere() const { return 0; }

  /// Seconds in play() for which its card was not at its service. They are no training time.
  [[nodiscard]] virtual double seconds_waited() const { return 0; }

  /// Once this flag is set, play() may throw Interrupted. Null for never.
  virtual void interrupt_on(const std::atomic<bool>* /*flag*/) {}

  /// Whether a pairing may have an outsider.
  [[nodiscard]] virtual bool meets_outsiders() const { return false; }

  /// Each pair plays a series, taking turns to start, and both learn from it. A member that learns
  /// may be in only one pair. The results depend on the members and `rng` alone.
  virtual std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) = 0;

  /// Each member plays a series against each opponent, and nobody learns. All meet the same luck,
  /// so their results differ only by how they play. Returns the sum for each member, none of
  /// which may be among the opponents.
  std::vector<SeriesResult> score(std::span<const int> members, std::span<const int> opponents,
                                  Rng rng, std::optional<MatchRules> rules = {});
  /// Scales every member's learning rate from now on.
  virtual void set_rate_share(double share) = 0;
  /// From now on, this member plays and learns with these values. They are no part of its state.
  virtual void set_values(int member, const LearnerValues& values) = 0;

  [[nodiscard]] virtual bool is_sound(int member) const = 0;
  /// What it would play in a match.
  [[nodiscard]] virtual std::vector<Column> best_moves(int member,
                                                       std::span<const Board> boards) const = 0;
  [[nodiscard]] virtual NetworkState save(int member) const = 0;
  [[nodiscard]] virtual Tensors weights(int member) const { return save(member).weights; }
  virtual void load(int member, const NetworkState& state) = 0;

  /// The parents are as they were before any of these births. By default, saves and loads members.
  virtual void breed(std::span<const Birth> births);

  /// Each copy is made where it will play, if the next round lists them in this order.
  virtual void make_copies(int original, std::span<const float> sizes,
                           std::span<const NoisyCopy> copies) = 0;
  /// How far the first `count` members' weights are from their mean, relative to their size: 0 for
  /// clones, and near 1 for unrelated networks.
  [[nodiscard]] double diversity(int count) const;
  /// The chance that two of these members choose different moves, in a fixed set of positions. Of
  /// many, it asks a sample.
  [[nodiscard]] double diversity_of_play(int first, int count) const;

 protected:
  /// Of members whose weights are all finite.
  struct WeightSums {
    double members = 0;
    double sum_of_squares = 0;
    double square_of_sum = 0;  ///< of their weights as vectors
  };
  [[nodiscard]] virtual WeightSums weight_sums(int count) const;
};

struct SavedState;
/// The first `count`.
SavedState save_members(const Population& population, int count);
void load_members(Population& population, int count, SavedState saved);

/// Gives this rank and each helper a run of neighbouring series from each round. A member stays
/// where it last played, and moves through `own` only when needed elsewhere. Under the circle
/// method it plays in a neighbouring series next, so few move. Each helper must be in
/// serve_population().
std::unique_ptr<Population> spread_population(std::unique_ptr<Population> own,
                                              std::vector<int> helpers);

/// Does what the leader's spread population asks, until that is destroyed.
void serve_population(Population& population, const Workers& workers, int leader);

}  // namespace c4
