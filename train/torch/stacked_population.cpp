#include "train/torch/stacked_population.hpp"

#include <optional>

#include "train/torch/round.hpp"

namespace c4 {
namespace {

/// Turns the card's running out of memory into advice.
auto on_card(const auto& work) {
  return with_torch("series.games, genetic.population or the network's size", work);
}

/// All members are rows of one tensor on the card. They play, learn and breed there, and only
/// save() and load() move weights to or from the host.
class StackedPopulation final : public Population {
 public:
  StackedPopulation(PopulationSettings settings, Workers& workers, const Launcher& launcher,
                    SharedRounds* shared)
      : settings_(std::move(settings)),
        workers_(workers),
        shared_(shared),
        learners_(settings_.members, settings_.learner),
        card_(settings_.device, launcher),
        round_(settings_, card_),
        zeros_(zero_tensors(settings_.architecture)),
        weight_count_(settings_.architecture.parameter_count()),
        numbers_(torch::zeros({settings_.members, 3, weight_count_}, card_.of(torch::kFloat))),
        steps_(torch::zeros({settings_.members}, card_.of(torch::kLong))) {}

  [[nodiscard]] int size() const override { return settings_.members; }
  [[nodiscard]] double seconds_waited() const override { return times_.waited; }
  [[nodiscard]] double cpu_seconds_elsewhere() const override { return times_.cpu_elsewhere; }
  void set_rate_share(double share) override { rate_share_ = share; }
  void set_values(int member, const LearnerValues& values) override {
    ConfigParts config;
    config.of<LearnerSettings>() = settings_.learner;
    learners_[member] = with_values(config, values).of<LearnerSettings>();
  }

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    const int seats = round.front().a == round.front().b ? 1 : 2;
    const std::vector<Entrant> entrants = seat(round, seats, rng);
    soundness_.reset();
    const auto play_all = [&](std::span<const Entrant> all) {
      // Whoever stops a round that others share would stop theirs too.
      const Workers unstoppable(1);
      return on_card([&] {
        return round_.play(all, seats, all.size() == entrants.size() ? workers_ : unstoppable);
      });
    };
    if (shared_ == nullptr) {
      return play_all(entrants);
    }
    return shared_->play({.settings = &settings_, .seats = seats, .entrants = entrants}, play_all,
                         times_);
  }

  /// Asks the card about all the members at once, since a ranking goes on to ask about each.
  [[nodiscard]] bool is_sound(int member) const override {
    if (!soundness_) {
      soundness_ = on_card([&] { return find_soundness(); });
    }
    return soundness_->data_ptr<bool>()[member];
  }

  [[nodiscard]] std::vector<Column> best_moves(int member,
                                               std::span<const Board> boards) const override {
    return moves_of(*make_model_player(
                        {.architecture = settings_.architecture, .weights = save(member).weights}),
                    boards);
  }

  [[nodiscard]] NetworkState save(int member) const override {
    return on_card([&] {
      const torch::Tensor numbers = Card::fetch(numbers_[member]);
      return NetworkState{.weights = unpack(numbers[0]),
                          .optimiser = {.steps = steps_[member].item<std::int64_t>(),
                                        .first_moments = unpack(numbers[1]),
                                        .second_moments = unpack(numbers[2])}};
    });
  }

  void load(int member, const NetworkState& state) override {
    const OptimiserState& optimiser = state.optimiser;
    const bool is_fresh = optimiser.steps == 0;
    std::vector<float> numbers;
    for (const Tensors* group : {&state.weights, is_fresh ? &zeros_ : &optimiser.first_moments,
                                 is_fresh ? &zeros_ : &optimiser.second_moments}) {
      for (const auto& [name, tensor] : *group) {
        append(numbers, tensor.values);
      }
    }
    soundness_.reset();
    on_card([&] {
      numbers_[member].copy_(torch::from_blob(numbers.data(), {3, weight_count_}, torch::kFloat));
      steps_[member].fill_(optimiser.steps);
    });
  }

  void breed(std::span<const Birth> births) override {
    soundness_.reset();
    if (!births.empty()) {
      on_card([&] { breed_on_card(births); });
    }
  }

  /// The table of noise goes to the card once, and after that only offsets do.
  void make_copies(int original, std::span<const float> sizes,
                   std::span<const NoisyCopy> copies) override {
    soundness_.reset();
    const std::vector lengths = mapped(zeros_, [](const auto& named) {
      return static_cast<std::int64_t>(named.second.values.size());
    });
    on_card([&] {
      if (!noise_.defined()) {
        noise_ = card_.sent(noise_table(weight_count_))
                     .bytes.view(torch::kFloat)
                     .unfold(0, weight_count_, 1);
      }
      const torch::Tensor offsets =
          sent(mapped(copies, [](NoisyCopy copy) { return std::int64_t{copy.offset}; }));
      const torch::Tensor factors = sent(mapped(copies, &NoisyCopy::sign)).unsqueeze(1) *
                                    card_.sent(sizes)
                                        .bytes.view(torch::kFloat)
                                        .repeat_interleave(sent(lengths), 0, weight_count_);
      all_weights().index_copy_(0, sent(mapped(copies, &NoisyCopy::place)).to(torch::kLong),
                                all_weights()[original] + (factors * noise_.index({offsets})));
    });
  }

 protected:
  [[nodiscard]] WeightSums weight_sums(int count) const override {
    return on_card([&] {
      const torch::Tensor all = all_weights().narrow(0, 0, count);
      const torch::Tensor is_finite = all.isfinite().all(1, /*keepdim=*/true);
      const torch::Tensor counted = all.masked_fill(~is_finite, 0).to(torch::kDouble);
      return WeightSums{.members = is_finite.sum().item<double>(),
                        .sum_of_squares = counted.square().sum().item<double>(),
                        .square_of_sum = counted.sum(0).square().sum().item<double>()};
    });
  }

 private:
  [[nodiscard]] torch::Tensor all_weights() const { return numbers_.select(1, 0); }

  [[nodiscard]] Entrant enter(int member) const {
    return {.numbers = numbers_.data_ptr<float>() + (member * numbers_.stride(0)),
            .steps = steps_.data_ptr<std::int64_t>() + member};
  }

  /// A row for each seat of each series. In self-play a series has one seat.
  [[nodiscard]] std::vector<Entrant> seat(std::span<const Pairing> round, int seats,
                                          Rng rng) const {
    std::vector<Entrant> entrants;
    for (int row = 0; row < seats * std::ssize(round); ++row) {
      const Pairing& pairing = round[row / seats];
      const Traits traits = row % seats == 0 ? pairing.of_a : pairing.of_b;
      const int member = row % seats == 0 ? pairing.a : pairing.b;
      const LearnerSettings& own = learners_[member];
      Entrant& entrant = entrants.emplace_back(enter(member));
      entrant.learner =
          pairing.match ? own.under(*pairing.match, row % seats == 0 ? Seat::a : Seat::b) : own;
      entrant.learner.adam = traits.applied_to(own.adam);
      entrant.learner.adam.rate *= rate_share_;
      entrant.is_in_a_match = pairing.match.has_value();
      entrant.learns = traits.learns();
      entrant.luck = SeriesLuck(rng.stream(pairing.number), seats == 1);
      entrant.series = row / seats;
      entrant.round_size = static_cast<int>(round.size());
    }
    return entrants;
  }

  [[nodiscard]] torch::Tensor find_soundness() const {
    const auto boards = soundness_boards();
    std::vector<Entrant> entrants;
    std::vector<kernels::Position> positions;
    for (int member = 0; member < size(); ++member) {
      entrants.push_back(enter(member));
      append(positions, boards);
    }
    const auto seated = card_.sent<Entrant>(entrants);
    RoundNetworks networks(settings_.architecture, card_);
    networks.seat(seated.data(), size());
    const torch::Tensor sums =
        networks.sums(card_.sent<kernels::Position>(positions), std::ssize(boards));
    return Card::fetch((all_weights().abs() < largest_weight).all(1) &
                       numbers_.select(1, 2).isfinite().all(1) &
                       (sums.flatten(1).abs() < largest_output).all(1));
  }

  template <class Number>
  [[nodiscard]] torch::Tensor sent(const std::vector<Number>& values) const {
    return card_.sent<Number>(values).bytes.view(c10::CppTypeToScalarType<Number>::value);
  }

  /// The host has drawn the chance. No weight comes to it.
  void breed_on_card(std::span<const Birth> births) {
    const torch::Tensor parents = sent(mapped(births, &Birth::parent)).to(torch::kLong);
    const torch::Tensor children = numbers_.index_select(0, parents);
    const torch::Tensor steps = steps_.index_select(0, parents);
    for (std::int64_t child = 0; child < std::ssize(births); ++child) {
      if (!births[child].inherits_optimiser) {
        children[child].narrow(0, 1, 2).zero_();
        steps[child].zero_();
      }
      cross_on_card(children[child][0], births[child]);
    }
    mutate_on_card(children, births);
    const torch::Tensor places = sent(mapped(births, &Birth::place)).to(torch::kLong);
    numbers_.index_copy_(0, places, children);
    steps_.index_copy_(0, places, steps);
  }

  void cross_on_card(const torch::Tensor& own, const Birth& birth) const {
    if (!birth.crossover.empty()) {
      const torch::Tensor mate = all_weights()[birth.mate];
      const torch::Tensor heritage = card_.sent<Heritage>(birth.crossover).bytes;
      const auto is = [&](Heritage kind) { return heritage == static_cast<int>(kind); };
      own.copy_(torch::where(is(Heritage::mean), (own + mate) / 2,
                             torch::where(is(Heritage::mate), mate, own)));
    }
  }

  /// All the children's changes at once, since each trip to the card takes long.
  void mutate_on_card(const torch::Tensor& children, std::span<const Birth> births) const {
    std::vector<WeightChange> changes;
    std::vector<std::int64_t> places;  // among all the children's numbers
    for (std::int64_t child = 0; child < std::ssize(births); ++child) {
      append(changes, births[child].mutation);
      append(places, mapped(births[child].mutation, [&](WeightChange change) {
               return (child * children.stride(0)) + change.index;
             }));
    }
    if (!changes.empty()) {
      const torch::Tensor all = children.flatten();
      const torch::Tensor index = sent(places);
      all.index_copy_(0, index,
                      (all.index_select(0, index) * sent(mapped(changes, &WeightChange::factor))) +
                          sent(mapped(changes, &WeightChange::shift)));
    }
  }

  [[nodiscard]] Tensors unpack(const torch::Tensor& row) const {
    Tensors tensors = zeros_;
    const float* next = row.data_ptr<float>();
    for (auto& [name, tensor] : tensors) {
      std::copy_n(next, tensor.values.size(), tensor.values.begin());
      next += tensor.values.size();
    }
    return tensors;
  }

  PopulationSettings settings_;
  Workers& workers_;
  SharedRounds* shared_;
  std::vector<LearnerSettings> learners_;
  Card card_;
  Round round_;
  Tensors zeros_;
  std::int64_t weight_count_;
  torch::Tensor numbers_;  // [member, weights or a moment, weight], in the order of their names
  torch::Tensor steps_;
  torch::Tensor noise_;  // [offset, weight], as a view of the table
  double rate_share_ = 1;
  SharedRounds::Times times_;
  mutable std::optional<torch::Tensor> soundness_;
};

}  // namespace

std::unique_ptr<Population> make_stacked_population(const PopulationSettings& settings,
                                                    Workers& workers, const Launcher& launcher,
                                                    SharedRounds* shared) {
  return on_card(
      [&] { return std::make_unique<StackedPopulation>(settings, workers, launcher, shared); });
}

}  // namespace c4
