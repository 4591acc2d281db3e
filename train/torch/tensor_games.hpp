#pragma once

#include <array>
#include <bit>
#include <vector>

#include "train/last_move.hpp"
#include "train/torch/stacked_networks.hpp"
#include "train/torch/tensor_boards.hpp"

/// Games are laid out as [seats, games]: seats 2s and 2s + 1 are those of series s, and a seat's
/// row has the games in which it moves first. So at any ply a row has one network to move.
namespace c4 {

/// `count` draws in (0, 1) from each int64 seed, in a new last dimension. This is SplitMix64 as in
/// engine/random.hpp, so a game's luck depends on its seed alone, on any device.
inline torch::Tensor uniform_draws(const torch::Tensor& seeds, std::int64_t count) {
  const auto times = [](const torch::Tensor& bits, std::uint64_t factor) {
    return bits * std::bit_cast<std::int64_t>(factor);
  };
  const auto top = [](const torch::Tensor& bits, int dropped) {
    return bits.bitwise_right_shift(dropped) & ((std::int64_t{1} << (64 - dropped)) - 1);
  };
  torch::Tensor bits =
      seeds.unsqueeze(-1) + times(torch::arange(1, count + 1, seeds.options()), 0x9e3779b97f4a7c15);
  bits = times(bits ^ top(bits, 30), 0xbf58476d1ce4e5b9);
  bits = times(bits ^ top(bits, 27), 0x94d049bb133111eb);
  return (top(bits, 41).to(torch::kFloat) + 0.5) * 0x1p-23;
}

struct TensorGames {
  TensorBoards boards;   ///< before each move: [seats, games, plies]
  torch::Tensor moves;   ///< the same shape
  torch::Tensor length;  ///< [seats, games]; 0 for a place that holds no game
  torch::Tensor is_won;  ///< by the last move
};

/// For each move, a factor for the network's scores and noise to add to them. The highest sum is a
/// draw from the softmax if the noise is Gumbel's, and a uniform one if the factor is 0 as well.
inline std::pair<torch::Tensor, torch::Tensor> move_noise(const torch::Tensor& seeds,
                                                          const LearnerSettings& settings) {
  const torch::Tensor draws =
      uniform_draws(seeds, cell_count * (column_count + 1)).unflatten(-1, {cell_count, -1});
  const torch::Tensor explores = draws.narrow(-1, 0, 1) < settings.explore;
  const torch::Tensor gumbel = -(-draws.narrow(-1, 1, column_count).log()).log();
  return {(~explores).to(torch::kFloat),
          settings.moves == MoveChoice::sampled ? gumbel : gumbel * explores};
}

/// Plays all 42 plies without asking the device which games are over. Those go on unheeded.
/// `movers` are the layers that move in each row at even plies, and then at odd ones.
inline TensorGames play_tensor_games(const TensorRules& rules, Encoding encoding,
                                     const std::array<std::vector<torch::Tensor>, 2>& movers,
                                     const torch::Tensor& seeds, torch::Tensor is_live,
                                     const LearnerSettings& settings) {
  const auto [factors, noise] = move_noise(seeds, settings);
  const std::array turns{torch::zeros_like(is_live), torch::ones_like(is_live)};
  TensorBoards boards{torch::zeros_like(seeds), torch::zeros_like(seeds)};
  TensorGames games{.length = torch::zeros_like(seeds), .is_won = torch::zeros_like(is_live)};
  std::vector<torch::Tensor> mine;
  std::vector<torch::Tensor> taken;
  std::vector<torch::Tensor> moves;
  for (int ply = 0; ply < cell_count; ++ply) {
    const torch::Tensor scores = StackedNetworks::forward(
        movers.at(ply % 2), rules.encode(boards, turns.at(ply % 2), encoding));
    // A diverged network must still move legally.
    moves.push_back(noise.select(2, ply)
                        .addcmul(scores, factors.select(2, ply))
                        .nan_to_num_()
                        .masked_fill_(~rules.legal(boards), -INFINITY)
                        .argmax(-1));
    mine.push_back(boards.mine);
    taken.push_back(boards.taken);
    boards = rules.after(boards, moves.back());
    games.length += is_live;
    if (constexpr int first_winning_ply = 6; ply >= first_winning_ply) {
      const torch::Tensor wins = is_live & rules.is_lost(boards);
      games.is_won |= wins;
      is_live = is_live ^ wins;
    }
  }
  games.boards = {torch::stack(mine, -1), torch::stack(taken, -1)};
  games.moves = torch::stack(moves, -1);
  return games;
}

/// The last-move rule, with the same number of places for every game: [seats, games, places].
struct TensorLabels {
  torch::Tensor plies;
  torch::Tensor is_used;
  torch::Tensor is_good;
};

inline TensorLabels label_tensor_games(const TensorGames& games, const torch::Tensor& seeds,
                                       int extra_good_moves) {
  constexpr int most_earlier_moves = (cell_count / 2) - 1;
  const torch::Tensor last = games.length.unsqueeze(-1) - 1;
  const torch::Tensor earlier =
      last - (2 * torch::arange(1, most_earlier_moves + 1, last.options()));
  const torch::Tensor lots = uniform_draws(~seeds, most_earlier_moves).masked_fill(earlier < 0, 0);
  const torch::Tensor picked = earlier.gather(-1, std::get<1>(lots.topk(extra_good_moves, -1)));
  const torch::Tensor plies = torch::cat({last - 1, last, picked}, -1);
  return {.plies = plies.clamp_min(0),
          .is_used = games.is_won.unsqueeze(-1) & (plies >= 0),
          .is_good = plies != last - 1};
}

}  // namespace c4
