#include "train/populations/shared_rounds.hpp"

#include <future>
#include <latch>
#include <thread>

#include "base/clocks.hpp"
#include "genetic/operators.hpp"
#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"
#include "train/kernels/launch.hpp"

namespace c4 {
namespace {

using namespace std::chrono_literals;

/// Notes the games of each batch. The first is held up, so that the other threads can join the
/// queue.
class WatchedLauncher final : public Launcher {
 public:
  void launch(std::size_t kernel, const void* arguments, std::int64_t threads) const override {
    if (kernels::entry_names.at(kernel) == std::string_view("c4_Deal")) {
      std::this_thread::sleep_for(batches.empty() ? 300ms : 0ms);
      batches.push_back(threads);
    }
    kernels::host_launcher().launch(kernel, arguments, threads);
  }

  mutable std::vector<std::int64_t> batches;
};

TEST(SharedRounds, SeedsPlayAsOneBatchAndLearnWhatTheyWouldAlone) {
  constexpr int seeds = 3;
  constexpr int rounds = 6;
  const PopulationSettings settings{.architecture = build_architecture({.hidden = {16}}),
                                    .members = 6,
                                    .series_games = 5,
                                    .shared_series = 2,
                                    .learner = {.adam = {.epsilon = 1e-3}}};
  SharedRounds shared(500ms);
  const WatchedLauncher launcher;
  const auto train = [&](int seed, const Launcher& on, SharedRounds* with) {
    Workers workers(1);
    const auto population = torch_module().make_stacked(settings, workers, on, with);
    load_first_weights(*population, settings.architecture, Rng(seed));
    std::uint64_t moves = 0;
    for (int round = 0; round < rounds; ++round) {
      moves +=
          population->play(round_pairings(seed == 0 ? 4 : 6, round % 3), Rng(seed).stream(round))
              .back()
              .moves;
    }
    return std::pair(moves, population->save(1).weights);
  };
  std::vector<std::future<std::pair<std::uint64_t, Tensors>>> together(seeds);
  for (int seed = 0; seed < seeds; ++seed) {
    together[seed] = std::async(std::launch::async, train, seed, std::cref(launcher), &shared);
  }
  for (int seed = 0; seed < seeds; ++seed) {
    const auto [moves, weights] = together[seed].get();
    const auto [moves_alone, weights_alone] = train(seed, kernels::host_launcher(), nullptr);
    EXPECT_EQ(moves, moves_alone);
    EXPECT_LT(largest_gap(weights, weights_alone), 1e-6);
  }
  EXPECT_THAT(launcher.batches, testing::Contains((2 + 3 + 3) * settings.series_games));
}

TEST(SharedRounds, RoundsThatDifferTakeTurnsAndAreNotChargedForWaiting) {
  SharedRounds shared;
  const std::array<Entrant, 1> entrants{};
  const PopulationSettings small{.series_games = 1};
  const PopulationSettings large{.series_games = 2};
  std::latch has_begun(1);
  std::atomic<double> first_ended = 0;
  const std::jthread first([&] {
    SharedRounds::Times times;
    shared.play(
        {&small, 1, entrants},
        [&](std::span<const Entrant> all) {
          has_begun.count_down();
          std::this_thread::sleep_for(100ms);
          first_ended = wall_clock();
          return std::vector<SeriesResult>(all.size());
        },
        times);
  });
  has_begun.wait();
  SharedRounds::Times times;
  const double start = wall_clock();
  shared.play(
      {&large, 1, entrants},
      [&](std::span<const Entrant> all) {
        EXPECT_GT(first_ended, 0);
        return std::vector<SeriesResult>(all.size());
      },
      times);
  EXPECT_GE(times.waited, (first_ended - start) / 2);
}

TEST(SharedRounds, EachRoundIsChargedTheProcessorTimeOfItsBatch) {
  constexpr int rounds = 10;
  constexpr double cost = 0.005;
  SharedRounds shared;
  const std::array<Entrant, 1> entrants{};
  const PopulationSettings settings;
  const auto play = [&](std::span<const Entrant> all) {
    for (const double end = thread_clock() + cost; thread_clock() < end;) {
    }
    return std::vector<SeriesResult>(all.size());
  };
  const auto charged = [&] {
    SharedRounds::Times times;
    for (int round = 0; round < rounds; ++round) {
      shared.play({&settings, 1, entrants}, play, times);
    }
    return thread_clock() + times.cpu_elsewhere;
  };
  std::array<std::future<double>, 4> seeds;
  std::ranges::generate(seeds, [&] { return std::async(std::launch::async, charged); });
  for (std::future<double>& seed : seeds) {
    EXPECT_GE(seed.get(), rounds * cost);
  }
}

TEST(SharedRounds, AFailureReachesEveryRoundInItsBatchAndNoLaterOne) {
  SharedRounds shared;
  const std::array<Entrant, 1> entrants{};
  const PopulationSettings settings;
  std::atomic<std::size_t> in_failed_batches = 0;
  std::atomic<std::size_t> told = 0;
  std::atomic<int> batches = 0;
  const auto play = [&](std::span<const Entrant> all) {
    if (++batches % 2 == 0) {
      in_failed_batches += all.size();
      throw std::runtime_error("out of memory");
    }
    return std::vector<SeriesResult>(all.size());
  };
  Workers(4).for_each(400, [&](std::size_t /*round*/) {
    try {
      SharedRounds::Times times;
      EXPECT_EQ(shared.play({&settings, 1, entrants}, play, times).size(), 1U);
    } catch (const std::runtime_error&) {
      ++told;
    }
  });
  EXPECT_EQ(told, in_failed_batches);
  EXPECT_GT(told, 0U);
}

}  // namespace
}  // namespace c4
