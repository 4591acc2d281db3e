#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/names.hpp"
#include "nn/tensors.hpp"

namespace c4 {

enum class PairingKind : std::uint8_t { all, random, swiss };
inline constexpr Names<PairingKind, 3> pairing_names{{"all", "random", "swiss"}};

enum class SelectionKind : std::uint8_t { best, tournament, random };
inline constexpr Names<SelectionKind, 3> selection_names{{"best", "tournament", "random"}};

enum class CrossoverKind : std::uint8_t { uniform, average };
inline constexpr Names<CrossoverKind, 2> crossover_names{{"uniform", "average"}};

enum class MutationKind : std::uint8_t { scale, gaussian };
inline constexpr Names<MutationKind, 2> mutation_names{{"scale", "gaussian"}};

struct SelectionSettings {
  SelectionKind kind = SelectionKind::best;
  int tournament = 3;
  int elite = 0;
};

struct CrossoverSettings {
  double rate = 0;
  CrossoverKind kind = CrossoverKind::uniform;
};

/// From a child's parameters to their new values, in the same shapes.
using Mutation = std::function<Tensors(const Tensors&, Rng)>;

struct MutationSettings {
  std::optional<std::string> function;  ///< a user's, in place of the next five
  MutationKind kind = MutationKind::scale;
  double rate = 0.01;
  double low = -2;
  double high = 2;
  double sigma = 0.02;
  double learning_rate = 0;  ///< the deviation of the logarithm of a trait's change
  double momentum = 0;
};

/// The defaults are the original experiment's.
struct GeneticSettings {
  int population = 40;
  double cull = 0.5;  ///< a number of members, or below 1 a share of them
  PairingKind pairing = PairingKind::all;
  int rounds = 4;
  int hall_of_fame = 0;
  bool learn = true;
  int shared_series = 0;
  SelectionSettings selection;
  CrossoverSettings crossover;
  MutationSettings mutation;
  bool inherit_optimiser = true;

  [[nodiscard]] int cull_count() const {
    constexpr double rounding_slack = 1e-9;  // 0.29 * 100 is just under 29
    return static_cast<int>(cull < 1 ? (cull * population) + rounding_slack : cull);
  }
};

}  // namespace c4
