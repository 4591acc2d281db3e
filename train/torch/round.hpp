#pragma once

#include <span>
#include <vector>

#include "train/populations/population.hpp"
#include "train/torch/round_networks.hpp"

namespace c4 {

/// Plays and learns from a round on a card, and waits for the card once, at the end. How much it
/// asks of the card depends on the network, and not on the number of games or entrants.
class Round {
 public:
  /// The settings must outlive it.
  Round(const PopulationSettings& settings, const Card& card);

  /// Each series has `seats` entrants in a row: two, or one that plays itself.
  std::vector<SeriesResult> play(std::span<const Entrant> entrants, int seats,
                                 const Workers& workers);

 private:
  void play_batch(const kernels::Batch& batch);

  /// One update of every entrant. Returns [2, row]: the summed loss, and the positions.
  torch::Tensor learn(const kernels::Batch& batch, int offset);
  torch::Tensor add_gradients(const kernels::Batch& part, int offset);

  const PopulationSettings& settings_;
  Card card_;
  RoundNetworks networks_;
  std::int64_t rows_ = 0;
};

}  // namespace c4
