#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "arena/matches/play_games.hpp"
#include "arena/players/effort.hpp"
#include "nn/networks/networks.hpp"
#include "train/learners/learner_settings.hpp"

namespace c4 {

/// A loss summed over positions, so that tallies add up.
struct LossTally {
  double sum = 0;
  std::uint64_t positions = 0;

  LossTally& operator+=(const LossTally& more) {
    sum += more.sum;
    positions += more.positions;
    return *this;
  }
  [[nodiscard]] double mean() const {
    return positions == 0 ? 0 : sum / static_cast<double>(positions);
  }
};

/// The positions in which a network's outputs must be within bounds.
constexpr std::array<Board, column_count + 1> soundness_boards() {
  std::array<Board, column_count + 1> boards{};
  for (Column column = 0; column < column_count; ++column) {
    boards.at(column + 1) = boards.at(column).after(column).after((column + 3) % column_count);
  }
  return boards;
}

/// One member of a population: a network, how it plays in training, and how it learns from that.
class Learner {
 public:
  Learner(std::unique_ptr<TrainableNetwork> network, const LearnerSettings& settings);
  virtual ~Learner() = default;

  [[nodiscard]] virtual const Player& player() const = 0;

  /// Who, if anyone, takes its place in the games that begin from the empty board.
  [[nodiscard]] virtual const Player* main_line_player() const { return nullptr; }

  /// As its model would play, but for a share of random moves.
  [[nodiscard]] std::unique_ptr<Player> match_player(double explore) const;
  /// Where a training game begins.
  [[nodiscard]] virtual Game opening(Rng rng) const;

  /// How many games of a series to play before each call of learn().
  [[nodiscard]] std::size_t games_per_lesson(std::size_t series_games) const {
    return settings_.update == UpdateAfter::game ? 1 : series_games;
  }

  /// Learns from finished games in which it had this seat, or both seats if none is given. The
  /// result does not depend on the workers' number.
  virtual LossTally learn(std::span<const SeatedGame> games, std::optional<Seat> seat,
                          Workers& workers) = 0;

  /// Scales its learning rate from now on.
  void set_rate_share(double share) { rate_share_ = share; }
  void set_traits(Traits traits) { traits_ = traits; }

  /// A learner under other settings, which takes over this one's network and memory. This one is
  /// then of no use.
  [[nodiscard]] std::unique_ptr<Learner> successor(const ConfigParts& config);

  /// Whether it has not diverged: its weights, their moments and its outputs are within bounds.
  [[nodiscard]] bool is_sound() const;

  [[nodiscard]] virtual NetworkState save() const { return network_->save(); }
  [[nodiscard]] Tensors weights() const { return network_->weights(); }
  virtual void load(const NetworkState& state) { network_->load(state); }

 protected:
  [[nodiscard]] const std::shared_ptr<const Evaluator>& network() const { return counted_; }
  [[nodiscard]] const LearnerSettings& settings() const { return settings_; }

  /// The seat whose moves alone it learns from, if any.
  [[nodiscard]] std::optional<Seat> only_seat(std::optional<Seat> own) const {
    return settings_.learn_from == LearnFrom::own ? own : std::nullopt;
  }

  /// One update. An empty lesson gives none, or Adam's momentum would teach something.
  LossTally teach(const Lesson& lesson, Workers& workers);

 private:
  std::unique_ptr<TrainableNetwork> network_;
  std::shared_ptr<const Evaluator> counted_;

  LearnerSettings settings_;
  Traits traits_;
  double rate_share_ = 1;
};

/// What a learner holds in memory besides its network and its games, for estimates.
struct Footprint {
  double kept_positions = 0;    ///< between lessons, and so in checkpoints
  double batch_positions = 0;   ///< in a lesson that it draws from those
  double bytes_for_a_game = 0;  ///< while that is in play
  std::string_view keys;        ///< that lower these, in words
};

struct LearnerKind {
  std::string_view name;
  KindKeys keys;
  Heads heads;               ///< that its network needs
  bool has_kernels = false;  ///< whether train/kernels/ knows its rules, so that it can be stacked
  /// `config` has any settings that the kind keeps in a struct of its own.
  std::unique_ptr<Learner> (*make)(std::unique_ptr<TrainableNetwork> network,
                                   const LearnerSettings& settings, const ConfigParts& config);
  Footprint (*footprint)(const ConfigParts& config) = [](const ConfigParts&) {
    return Footprint{};
  };
};

const Registry<LearnerKind>& learners();
/// The keys under `learner` that are not one kind's own.
std::vector<Option> learner_keys();

/// A kind's `make`, for a class that is built from those three, or from the first two.
template <class Kind>
std::unique_ptr<Learner> make_as(std::unique_ptr<TrainableNetwork> network,
                                 const LearnerSettings& settings, const ConfigParts& config) {
  if constexpr (std::constructible_from<Kind, decltype(network), LearnerSettings, ConfigParts>) {
    return std::make_unique<Kind>(std::move(network), settings, config);
  } else {
    return std::make_unique<Kind>(std::move(network), settings);
  }
}

/// The network must have the heads that the settings ask for.
inline std::unique_ptr<Learner> make_learner(std::unique_ptr<TrainableNetwork> network,
                                             const LearnerSettings& settings,
                                             const ConfigParts& config = {}) {
  return learners().at(settings.kind).make(std::move(network), settings, config);
}

}  // namespace c4
