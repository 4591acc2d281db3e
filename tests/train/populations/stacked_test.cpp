#include "genetic/algorithm/genetic_trainer.hpp"
#include "genetic/operators.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/device_checks.hpp"
#include "train/kernels/launch.hpp"

namespace c4 {
namespace {

void expect_same_results(const SeriesResult& stacked, const SeriesResult& separate) {
  EXPECT_EQ(stacked.tally, separate.tally);
  EXPECT_EQ(stacked.margin, separate.margin);
  EXPECT_EQ(stacked.moves, separate.moves);
  EXPECT_EQ(stacked.evaluations, separate.evaluations);
  EXPECT_EQ(stacked.loss.positions, separate.loss.positions);
  EXPECT_NEAR(stacked.loss.mean(), separate.loss.mean(), 1e-4);
}

void expect_same_members(const Population& stacked, const Population& separate) {
  for (int member = 0; member < stacked.size(); ++member) {
    const NetworkState one = stacked.save(member);
    const NetworkState other = separate.save(member);
    EXPECT_LT(largest_gap(one.weights, other.weights), 2e-5);
    EXPECT_LT(largest_gap(one.optimiser.first_moments, other.optimiser.first_moments), 2e-5);
    EXPECT_LT(largest_gap(one.optimiser.second_moments, other.optimiser.second_moments), 2e-5);
    EXPECT_EQ(one.optimiser.steps, other.optimiser.steps);
  }
}

/// On the stacked back end, and on the CPU's usual one.
std::array<std::unique_ptr<Population>, 2> twins(const PopulationSettings& settings, Rng rng) {
  const BackendKind usual = choose_backend(BackendKind::automatic, settings.architecture, {});
  return {make_population(BackendKind::stacked, settings, rng, one_thread()),
          make_population(usual, settings, rng, one_thread())};
}

PopulationSettings any_small_population(std::string_view network, std::string_view kind, Rng& rng) {
  const auto below = [&](int count) { return static_cast<int>(rng.below(count)); };
  const LearnerSettings learner{.kind = kind,
                                .adam = {.epsilon = 1e-3},
                                .explore = rng.uniform(),
                                .moves = static_cast<MoveChoice>(below(2)),
                                .update = static_cast<UpdateAfter>(below(2)),
                                .extra_good_moves = below(21),
                                .loss = static_cast<Loss>(below(2)),
                                .learn_from = static_cast<LearnFrom>(below(2))};
  const NetworkShape shape{
      .kind = network,
      .inputs = static_cast<Encoding>(below(2)),
      .hidden = {24, 9 + below(8)},
      .blocks = below(3),
      .channels = 5,
      .patterns = {.groups = 1 + below(17), .cells = 4, .width = 16 * (1 + below(3))}};
  return {.architecture = build_architecture(shape, learner.heads()),
          .members = 5,
          .series_games = 1 + below(4),
          .shared_series = below(3),
          .learner = learner,
          .lesson_floats = below(2) == 0 ? 20'000 : 1'000'000'000};
}

class AnyStacked : public testing::TestWithParam<std::tuple<std::string_view, std::string_view>> {};

TEST_P(AnyStacked, DoesWhatSeparateMembersDoUnderAnyOptions) {
  const auto [network, learner] = GetParam();
  for (int seed = 0; seed < (network == "residual" ? 6 : 24); ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const auto both = twins(any_small_population(network, learner, rng), rng);
    for (int number = 0; number < 2; ++number) {
      auto round = seed % 3 == 0 ? std::vector{Pairing{1, 1}} : round_pairings(5, number);
      round.front().of_a = {.rate = 0.5, .momentum = number == 0 ? 1 : 0.3};
      round.back().of_b.rate = number;
      const auto stacked = both[0]->play(round, Rng(number));
      const auto separate = both[1]->play(round, Rng(number));
      for (std::size_t i = 0; i < round.size(); ++i) {
        expect_same_results(stacked[i], separate[i]);
      }
      for (const auto& population : both) {
        const NetworkState parent = population->save(1);
        population->load(2, number == 0 ? parent : NetworkState{.weights = parent.weights});
        population->set_rate_share(0.7);
      }
    }
    expect_same_members(*both[0], *both[1]);
  }
}

TEST_P(AnyStacked, ALessonInSeveralSlicesTeachesWhatAWholeOneDoes) {
  const auto [network, learner] = GetParam();
  Rng rng(1);
  PopulationSettings settings = any_small_population(network, learner, rng);
  settings.learner.update = UpdateAfter::series;
  settings.learner.explore = 1;
  settings.learner.extra_good_moves = 20;
  settings.series_games = 101;  // no number of slices divides it
  settings.shared_series = 0;
  settings.lesson_floats = PopulationSettings().lesson_floats;
  const auto both = twins(settings, rng);
  const std::vector round = round_pairings(5, 0);
  expect_same_results(both[0]->play(round, rng).back(), both[1]->play(round, rng).back());
  expect_same_members(*both[0], *both[1]);
}

TEST_P(AnyStacked, MembersWithTheirOwnValuesLearnAsSeparateOnesDo) {
  const auto [network, learner] = GetParam();
  for (int seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const auto both = twins(any_small_population(network, learner, rng), rng);
    std::vector<Pairing> round;
    for (int member = 0; member < 3; ++member) {
      const LearnerValues values{
          {"learner.rate", rng.uniform(0, 0.003)},  {"learner.table_boost", rng.uniform(0, 9)},
          {"learner.explore", rng.uniform()},       {"learner.lambda", rng.uniform()},
          {"learner.good_moves", rng.below(21)},    {"learner.opening.plies", 1 + rng.below(30)},
          {"learner.discount", rng.uniform(0.5, 1)}};
      both[0]->set_values(member, values);
      both[1]->set_values(member, values);
      round.push_back({.a = member, .b = member, .number = member});
    }
    const auto stacked = both[0]->play(round, rng);
    const auto separate = both[1]->play(round, rng);
    for (std::size_t i = 0; i < round.size(); ++i) {
      expect_same_results(stacked[i], separate[i]);
    }
    expect_same_members(*both[0], *both[1]);
  }
}

TEST_P(AnyStacked, NoisyCopiesPlayMatchesAsSeparateOnesDo) {
  const auto [network, learner] = GetParam();
  for (int seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const auto both = twins(any_small_population(network, learner, rng), rng);
    const std::vector sizes = mapped(both[0]->save(0).weights, [&](const auto&) {
      return static_cast<float>(rng.uniform(0, 0.2));
    });
    const std::array copies{NoisyCopy{.place = 3, .offset = noise_offsets - 1},
                            NoisyCopy{.place = 2, .offset = rng.below(noise_offsets), .sign = -1}};
    const MatchRules rules{.opening_plies = 5, .explore_of_a = 0.2 * seed, .explore_of_b = 0.5};
    std::vector<std::vector<SeriesResult>> results;
    for (const auto& population : both) {
      population->make_copies(1, sizes, copies);
      results.push_back(population->score(std::array{2, 3}, std::array{0, 4}, rng, rules));
    }
    expect_same_results(results[0][0], results[1][0]);
    expect_same_results(results[0][1], results[1][1]);
    expect_same_members(*both[0], *both[1]);
    EXPECT_NEAR(both[0]->diversity_of_play(1, 3), both[1]->diversity_of_play(1, 3), 0.01);
  }
}

TEST_P(AnyStacked, ADivergedMemberPlaysLegallyAndHarmsNoOther) {
  const auto [network, learner] = GetParam();
  for (const auto& [backend, precision] : {std::pair(BackendKind::torch, Precision::float32),
                                           {BackendKind::stacked, Precision::float32},
                                           {BackendKind::stacked, Precision::bfloat16}}) {
    Rng rng(1);
    PopulationSettings settings = any_small_population(network, learner, rng);
    settings.device.precision = precision;
    settings.learner.learn_from = LearnFrom::both;
    const auto population = make_population(backend, settings, rng, one_thread());
    EXPECT_TRUE(population->is_sound(1));
    NetworkState ruined = population->save(1);
    for (auto& [name, tensor] : ruined.weights) {
      tensor.values.front() = NAN;
      tensor.values.back() = INFINITY;
    }
    population->load(1, ruined);
    for (const SeriesResult& result : population->play(round_pairings(4, 0), rng)) {
      EXPECT_GE(result.moves, 7 * result.tally.games());
    }
    for (int member = 0; member < 4; ++member) {
      EXPECT_EQ(population->is_sound(member), member != 1);
    }
    EXPECT_GT(population->diversity(4), 0.5);
  }
}

TEST_P(AnyStacked, InBfloat16BothBackEndsFindNearlyTheSameGradient) {
  const auto [network, learner] = GetParam();
  PopulationSettings settings{.architecture = build_architecture(
                                  {.kind = network, .hidden = {20}, .blocks = 1, .channels = 8},
                                  LearnerSettings{.kind = learner}.heads()),
                              .series_games = 21,
                              .learner = {.kind = learner, .explore = 1, .lambda = 0}};
  const auto gradient = [&](BackendKind backend, Precision precision) {
    settings.device.precision = precision;
    const auto population = make_population(backend, settings, Rng(1), one_thread());
    population->play(std::array{Pairing{}}, Rng(2));
    return population->save(0).optimiser.first_moments;
  };
  const Tensors exact = gradient(BackendKind::torch, Precision::float32);
  const double size = largest_gap(exact, zero_tensors(settings.architecture));
  for (const BackendKind backend : {BackendKind::stacked, BackendKind::torch}) {
    EXPECT_THAT(largest_gap(gradient(backend, Precision::bfloat16), exact) / size,
                AllOf(testing::Gt(1e-4), testing::Lt(0.2)));
  }
}

INSTANTIATE_TEST_SUITE_P(Stacked, AnyStacked,
                         testing::Combine(testing::Values("perceptron", "patterns", "residual"),
                                          testing::Values("last-move", "td")));

TEST(Stacked, BreedsTheChildrenThatTheHostWould) {
  for (int options = 0; options < 12; ++options) {
    SCOPED_TRACE(options);
    const GeneticSettings genetic{
        .population = 6,
        .selection = {.kind = SelectionKind::tournament},
        .crossover = {.rate = 0.6, .kind = static_cast<CrossoverKind>(options % 2)},
        .mutation = {.kind = static_cast<MutationKind>(options / 2 % 2), .rate = options % 3 / 2.0},
        .inherit_optimiser = options < 6};
    const auto both = twins({.architecture = build_architecture({.hidden = {9}}),
                             .members = 6,
                             .series_games = 3,
                             .learner = {.adam = {.epsilon = 1e-3}}},
                            Rng(options));
    for (const auto& population : both) {
      GeneticTrainer trainer(*population, genetic, Rng(options));
      for (int round = 0; round < 10; ++round) {
        trainer.step();
      }
    }
    expect_same_members(*both[0], *both[1]);
    EXPECT_NEAR(both[0]->diversity(5), both[1]->diversity(5), 1e-5);
  }
}

TEST(Stacked, ARoundIsAtMost400LaunchesAndOneWaitForAnyNumberOfGames) {
  const auto count = [](int games) {
    const auto population = make_population(
        BackendKind::stacked,
        {.architecture = build_architecture({}), .members = 40, .series_games = games}, Rng(1),
        one_thread());
    return torch_module().count_launches([&] { population->play(round_pairings(40, 0), Rng(2)); });
  };
  // The larger two learn in slices, whose gradients take a few launches to add.
  for (const auto& [games, more_games] : {std::pair(1, 100), {400, 1000}}) {
    const LaunchCount fewer = count(games);
    const LaunchCount more = count(more_games);
    EXPECT_THAT(fewer.launches, AllOf(testing::Gt(7 * cell_count), testing::Le(400)));
    EXPECT_EQ(more.launches, fewer.launches);
    EXPECT_EQ(fewer.waits, 1);
    EXPECT_EQ(more.waits, 1);
  }
}

/// Runs only half of one kernel's threads.
class FaultyLauncher final : public Launcher {
 public:
  explicit FaultyLauncher(std::size_t faulty) : faulty_(faulty) {}

  void launch(std::size_t kernel, const void* arguments, std::int64_t threads) const override {
    const std::string_view name = kernels::entry_names.at(kernel);
    // These two get wrong settings instead: what they left unset could be read out of bounds.
    if (kernel == faulty_ && name == "c4_Deal") {
      kernels::Deal deal = *static_cast<const kernels::Deal*>(arguments);
      const std::vector<Entrant> wrong = misinformed(deal.batch, threads * deal.batch.seats);
      deal.batch.entrants = wrong.data();
      kernels::launch(kernels::host_launcher(), deal, threads);
    } else if (kernel == faulty_ && name == "c4_LabelGames") {
      kernels::LabelGames label = *static_cast<const kernels::LabelGames*>(arguments);
      const std::vector<Entrant> wrong = misinformed(label.batch, threads);
      label.batch.entrants = wrong.data();
      kernels::launch(kernels::host_launcher(), label, threads);
    } else {
      kernels::host_launcher().launch(kernel, arguments, kernel == faulty_ ? threads / 2 : threads);
    }
  }

 private:
  static std::vector<Entrant> misinformed(const kernels::Batch& batch, std::int64_t seats) {
    std::vector<Entrant> entrants(batch.entrants, batch.entrants + (seats / batch.count));
    for (Entrant& entrant : entrants) {
      entrant.learner.opening.plies = 5;
      entrant.learner.lambda = 0.5;
    }
    return entrants;
  }

  std::size_t faulty_;
};

TEST(Stacked, TheCheckBeforeARunFindsAFaultThatOnlyBfloat16Has) {
  struct : Launcher {
    void launch(std::size_t kernel, const void* arguments, std::int64_t threads) const override {
      if (kernels::entry_names.at(kernel) != std::string_view("c4_Activate") ||
          !static_cast<const kernels::Activate*>(arguments)->sums.is_bfloat16) {
        kernels::host_launcher().launch(kernel, arguments, threads);
      }
    }
  } const launcher;
  const auto launcher_of = [&](std::optional<int> /*cpu*/) -> const Launcher& { return launcher; };
  EXPECT_EQ(find_kernel_fault({}, launcher_of), std::nullopt);
  EXPECT_THAT(find_kernel_fault({.precision = Precision::bfloat16}, launcher_of).value_or(""),
              HasSubstr("in bfloat16 differs"));
}

TEST(Stacked, TheCheckBeforeARunFindsAFaultInAnyKernel) {
  const auto fault_with = [](std::size_t kernel) {
    const FaultyLauncher launcher(kernel);
    return find_kernel_fault(
        {.precision = Precision::bfloat16},
        [&](std::optional<int> /*cpu*/) -> const Launcher& { return launcher; });
  };
  for (std::size_t kernel = 0; kernel < kernels::entry_names.size(); ++kernel) {
    EXPECT_THAT(fault_with(kernel).value_or(kernels::entry_names.at(kernel)),
                HasSubstr("differs from the host's"));
  }
  EXPECT_EQ(fault_with(kernels::entry_names.size()), std::nullopt);
}

}  // namespace
}  // namespace c4
