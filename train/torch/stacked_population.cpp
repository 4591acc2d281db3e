#include "train/torch/stacked_population.hpp"

#include <torch/csrc/autograd/autograd.h>

#include "train/torch/tensor_games.hpp"

namespace c4 {
namespace {

constexpr const char* memory_keys = "series.games, genetic.population or network.hidden";

/// Exchanges the two rows of each series.
torch::Tensor other_seat(const torch::Tensor& rows) {
  return rows.unflatten(0, {-1, 2}).flip(1).flatten(0, 1);
}

class OnDevice final : public StackedPopulation {
 public:
  OnDevice(const PopulationSettings& settings, Workers& workers)
      : settings_(settings),
        workers_(workers),
        device_(torch_device(settings.device)),
        rules_(device_),
        networks_(settings.architecture, settings.members, device_) {}

  [[nodiscard]] int size() const override { return settings_.members; }

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    return with_torch(memory_keys, [&] { return play_round(round, rng); });
  }

  void set_rate_share(double share) override { rate_share_ = share; }

  [[nodiscard]] bool is_sound(int member) const override {
    return with_torch(memory_keys, [&] {
      const torch::Tensor row = networks_.rows(sent({member}));
      const torch::Tensor inputs =
          torch::ones({1, 1, settings_.architecture.layers.front().inputs}, device_);
      const torch::Tensor outputs = StackedNetworks::forward(networks_.layers_of(row), inputs);
      return ((row.abs() < largest_weight).all() & (outputs.abs() < largest_output).all())
          .item<bool>();
    });
  }

  [[nodiscard]] NetworkState save(int member) const override {
    return with_torch(memory_keys, [&] { return networks_.save(member); });
  }
  void load(int member, const NetworkState& state) override {
    with_torch(memory_keys, [&] { networks_.load(member, state); });
  }

  [[nodiscard]] std::vector<TensorGame> latest_games() const override {
    const torch::Tensor moves = games_.moves.cpu().contiguous();
    const torch::Tensor lengths = games_.length.cpu().contiguous();
    const torch::Tensor is_won = games_.is_won.cpu().contiguous();
    std::vector<TensorGame> games;
    for (std::int64_t i = 0; i < lengths.numel(); ++i) {
      const std::int64_t* first = moves.data_ptr<std::int64_t>() + (i * cell_count);
      if (const std::int64_t length = lengths.data_ptr<std::int64_t>()[i]; length > 0) {
        games.push_back({.moves = {first, first + length}, .is_won = is_won.data_ptr<bool>()[i]});
      }
    }
    return games;
  }

 private:
  [[nodiscard]] torch::Tensor sent(const std::vector<std::int64_t>& values) const {
    return torch::tensor(values, torch::kLong).to(device_);
  }

  /// For each seat: whether it learns, its rate and its beta1.
  [[nodiscard]] torch::Tensor traits_of(std::span<const Pairing> round) const {
    std::vector<double> rows;
    for (const Pairing& pairing : round) {
      for (const Traits& traits : {pairing.of_a, pairing.of_b}) {
        const AdamSettings adam = traits.applied_to(settings_.learner.adam);
        rows.insert(rows.end(), {traits.learns() ? 1.0 : 0.0, adam.rate * rate_share_, adam.beta1});
      }
    }
    return torch::tensor(rows, torch::kDouble).reshape({-1, 3}).to(device_);
  }

  std::vector<SeriesResult> play_round(std::span<const Pairing> round, Rng rng) {
    std::vector<std::int64_t> members;
    for (const Pairing& pairing : round) {
      members.insert(members.end(), {pairing.a, pairing.b});
    }
    const torch::Tensor seats = sent(members);
    const torch::Tensor traits = traits_of(round);
    const bool is_self_play = round.front().a == round.front().b;
    const int batch = settings_.learner.update == UpdateAfter::game ? 1 : settings_.series_games;

    torch::Tensor totals = torch::zeros({}, torch::dtype(torch::kDouble).device(device_));
    for (int number = 0; number < settings_.series_games; number += batch) {
      workers_.check_interruption();
      const auto [seeds, is_live] = deal(round, number, batch, rng);
      const torch::Tensor rows = networks_.rows(seats);
      games_ = play_tensor_games(rules_, settings_.architecture.encoding,
                                 {networks_.layers_of(rows), networks_.layers_of(other_seat(rows))},
                                 seeds, is_live, settings_.learner);
      totals = totals + torch::cat({results(), learn(seats, traits, seeds, is_self_play)}, 1);
    }

    // The round's one wait for the device.
    totals = totals.cpu();
    const auto total = totals.accessor<double, 2>();
    std::vector<SeriesResult> series(round.size());
    for (std::int64_t i = 0; i < std::ssize(series); ++i) {
      const auto count = [&](int column) { return static_cast<std::uint64_t>(total[i][column]); };
      series[i] = {.tally = {.wins = count(0),
                             .draws = settings_.series_games - count(0) - count(1),
                             .losses = count(1)},
                   .moves = count(2),
                   .evaluations = count(2),
                   .loss = {.sum = total[i][3], .positions = count(4)}};
    }
    return series;
  }

  /// The seeds of `count` games of each series, from game `number` on, and where they are. Seats
  /// take turns to start as they do on the host.
  [[nodiscard]] std::pair<torch::Tensor, torch::Tensor> deal(std::span<const Pairing> series,
                                                             int number, int count,
                                                             Rng round) const {
    const std::size_t places = (count + 1) / 2;
    std::vector<std::int64_t> seeds(2 * series.size() * places);
    for (std::size_t i = 0; i < series.size(); ++i) {
      Rng rng = round.stream(series[i].number);
      const std::uint32_t opener = rng.below(2);
      for (int game = 0; game < count; ++game) {
        const std::size_t row = (2 * i) + ((opener + number + game) % 2);
        // The low bit marks a place that has a game.
        seeds[(row * places) + (game / 2)] =
            std::bit_cast<std::int64_t>(rng.stream(number + game).next() | 1U);
      }
    }
    const torch::Tensor all = sent(seeds).reshape({-1, static_cast<std::int64_t>(places)});
    return {all, all != 0};
  }

  /// Whether each game was won by the seat of its row, and whether by the other.
  [[nodiscard]] std::pair<torch::Tensor, torch::Tensor> winners() const {
    const torch::Tensor by_first = games_.is_won & (games_.length % 2 == 1);
    return {by_first, games_.is_won ^ by_first};
  }

  /// For each series: the wins of its two seats, and its moves.
  [[nodiscard]] torch::Tensor results() const {
    const auto [by_first, by_second] = winners();
    const torch::Tensor wins = by_first.sum(1) + other_seat(by_second.sum(1));
    return torch::cat({wins.reshape({-1, 2}), games_.length.sum(1).reshape({-1, 2}).sum(1, true)},
                      1);
  }

  /// Updates every seat from the games. Returns each series' summed loss and its positions.
  torch::Tensor learn(const torch::Tensor& seats, const torch::Tensor& traits,
                      const torch::Tensor& seeds, bool is_self_play) {
    const LearnerSettings& learner = settings_.learner;
    const TensorLabels labels = label_tensor_games(games_, seeds, learner.extra_good_moves);
    // A learner's lesson is its own row and then the other. In self-play a series has one learner.
    const auto learners_of = [&](const torch::Tensor& rows) {
      return is_self_play ? rows.slice(0, 0, std::nullopt, 2) : rows;
    };
    const auto lesson_of = [&](const torch::Tensor& own, const torch::Tensor& others) {
      return learners_of(torch::cat({own, other_seat(others)}, 1)).flatten(1);
    };
    const auto lesson = [&](const torch::Tensor& values) { return lesson_of(values, values); };
    const auto picked = [&](const torch::Tensor& history) {
      return lesson(history.gather(-1, labels.plies));
    };

    const torch::Tensor by_second = labels.plies % 2 == 1;
    const torch::Tensor is_labelled =
        is_self_play || learner.learn_from == LearnFrom::both
            ? lesson(labels.is_used)
            : lesson_of(labels.is_used & ~by_second, labels.is_used & by_second);
    const std::vector<torch::Tensor> trait = learners_of(traits).split(1, 1);
    const torch::Tensor is_used = is_labelled & (trait[0] > 0);
    const TensorBoards boards{picked(games_.boards.mine), picked(games_.boards.taken)};
    const torch::Tensor members = learners_of(seats);
    const torch::Tensor rows = networks_.rows(members).requires_grad_();
    const torch::Tensor scores = StackedNetworks::forward(
        networks_.layers_of(rows),
        rules_.encode(boards, lesson(by_second), settings_.architecture.encoding));
    const torch::Tensor played =
        picked(games_.moves).unsqueeze(-1) == torch::arange(column_count, seats.options());
    const torch::Tensor sums =
        position_losses(learner.loss, scores, rules_.legal(boards), played, lesson(labels.is_good))
            .masked_fill(~is_used, 0)
            .sum(1);
    const torch::Tensor counts = is_used.sum(1);
    const torch::Tensor gradients =
        torch::autograd::grad({(sums / counts.clamp_min(1)).sum()}, {rows}).front();
    networks_.update(members, counts > 0, gradients, trait[1], trait[2], learner.adam);
    return torch::stack({sums.detach().to(torch::kDouble), counts.to(torch::kDouble)}, 1)
        .reshape({seats.size(0) / 2, -1, 2})
        .sum(1);
  }

  PopulationSettings settings_;
  double rate_share_ = 1;
  Workers& workers_;
  torch::Device device_;
  TensorRules rules_;
  StackedNetworks networks_;
  TensorGames games_;
};

}  // namespace

std::unique_ptr<StackedPopulation> make_stacked_population(const PopulationSettings& settings,
                                                           Workers& workers) {
  return with_torch(memory_keys, [&] { return std::make_unique<OnDevice>(settings, workers); });
}

}  // namespace c4
