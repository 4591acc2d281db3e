#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "nn/eigen/backend.hpp"
#include "train/kernels/launch.hpp"
#include "train/populations/host_population.hpp"

/// The host build of the kernels, against the engine, on a million games of each learner. A hash
/// stands in for the networks, so that no rounding can turn a move.
namespace c4::kernels {
namespace {

constexpr int rounds = 500;
constexpr int games_in_a_round = 2001;

Eight made_up_sums(std::uint64_t member, const Board& board) {
  std::uint64_t bits = Rng(board.key() + (member << 60U)).next();
  Eight sums{};
  for (int lane = 0; lane < column_count; ++lane, bits >>= 8U) {
    sums[lane] = (static_cast<float>(bits % 256) - 128) / 64;
  }
  return sums;
}

/// The same for the same lesson in any order.
struct Digest {
  std::uint64_t sum = 0;

  void add(const Board& board, const Aim& aim) {
    sum += Rng(board.key())
               .stream((2 * aim.target.move) + (aim.target.good ? 1 : 0))
               .stream(std::bit_cast<std::uint32_t>(aim.value + 0.0F))
               .next();
  }
};

class MadeUpNetwork final : public TrainableNetwork {
 public:
  MadeUpNetwork(int member, Digest& taught) : member_(member), taught_(taught) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    std::ranges::transform(boards, results.begin(), [&](const Board& board) {
      const Eight sums = made_up_sums(member_, board);
      return Evaluation{.scores = scores_of(sums), .value = value_of(sums[0])};
    });
  }
  double backward(const Lesson& lesson, Workers& /*workers*/) override {
    for (std::size_t i = 0; i < lesson.boards.size(); ++i) {
      taught_.add(lesson.boards[i], lesson.values.empty() ? Aim{.target = lesson.targets[i]}
                                                          : Aim{.value = lesson.values[i]});
    }
    return 0;
  }
  [[nodiscard]] Tensors gradients() const override { return {}; }
  void update(const AdamSettings& /*adam*/, Workers& /*workers*/) override {}
  [[nodiscard]] NetworkState save() const override { return {}; }
  void load(const NetworkState& /*state*/) override {}

 private:
  int member_;
  Digest& taught_;
};

struct Outcome {
  std::array<std::uint64_t, Score::counts> counts{};
  std::array<Digest, 2> lessons;
  std::vector<Position> positions;  ///< from the kernels alone
  std::vector<Aim> aims;
};

Outcome on_the_engine(const LearnerSettings& learner, int seats, Rng rng) {
  Outcome outcome;
  std::vector<std::unique_ptr<Learner>> members(seats);
  for (int member = 0; member < seats; ++member) {
    members[member] =
        make_learner(std::make_unique<MadeUpNetwork>(member, outcome.lessons.at(member)), learner);
  }
  Workers workers(1);
  HostPopulation population(std::move(members), games_in_a_round, 64, workers);
  const SeriesResult result = population.play(std::array{Pairing{.b = seats - 1}}, rng).front();
  outcome.counts = {result.tally.wins, result.tally.losses,
                    static_cast<std::uint64_t>(result.margin), result.moves, result.evaluations};
  return outcome;
}

template <class Kernel>
void run(const Kernel& kernel, std::int64_t threads) {
  launch(host_launcher(), kernel, threads);
}

Outcome on_the_kernels(const LearnerSettings& learner, int seats, Rng rng) {
  const std::vector entrants(
      seats, Entrant{.learner = learner, .luck = SeriesLuck(rng.stream(0), seats == 1)});
  std::vector<GameInPlay> games(games_in_a_round);
  const Batch batch{entrants.data(),
                    games.data(),
                    learner.extra_good_moves,
                    learner.kind == "td",
                    seats,
                    games_in_a_round,
                    0,
                    games_in_a_round};
  std::vector<Position> asked(seats * batch.asked_of_a_row());
  std::vector<Eight> sums(asked.size());
  run(Deal{batch, asked.data()}, batch.count);
  for (int step = 0; step < cell_count; ++step) {
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (asked[i]) {
        sums[i] = made_up_sums(i / batch.asked_of_a_row(), *asked[i]);
      }
    }
    run(Move{batch, {sums.data()}, asked.data(), step}, batch.count);
  }

  Outcome outcome;
  std::vector<std::int32_t> table(Score::counts * games.size());
  run(Score{games.data(), batch.count, table.data()}, batch.count);
  for (std::size_t i = 0; i < table.size(); ++i) {
    outcome.counts.at(i / games.size()) += table[i];
  }
  const std::size_t places = games.size() * batch.places_in_a_lesson();
  std::vector<Position> positions(seats * places);
  std::vector<Aim> aims(seats * places);
  run(LabelGames{batch, 0, positions.data(), aims.data()}, seats * batch.count);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions[i]) {
      outcome.lessons.at(i / places).add(*positions[i], aims[i]);
    }
  }
  // A place from each game's lesson, which may be empty.
  for (std::size_t i = 0; i < games.size(); ++i) {
    const std::size_t place =
        (i * batch.places_in_a_lesson()) + rng.below(std::min(batch.places_in_a_lesson(), 24));
    outcome.positions.push_back(positions[place]);
    outcome.aims.push_back(aims[place]);
  }
  return outcome;
}

void expect_the_engines_inputs(const std::vector<Position>& positions, Encoding encoding,
                               int width) {
  const int groups = (width + lane_count - 1) / lane_count;
  std::vector<Eight> inputs(positions.size() * groups, Eight{} + NAN);
  run(Encode{positions.data(), encoding, width, groups, {inputs.data()}}, std::ssize(inputs));
  std::vector<float> expected(groups * lane_count);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::ranges::fill(expected, 0);
    if (positions[i]) {
      encode({&*positions[i], 1}, encoding, std::span(expected).first(width));
    }
    ASSERT_TRUE(std::ranges::equal(std::as_bytes(std::span(expected)),
                                   std::as_bytes(std::span(inputs).subspan(i * groups, groups))));
  }
}

/// The loss as docs/learners.md states it, in double precision.
double stated_loss(const LearnerSettings& learner, const Board& board, const Aim& aim, Eight sums,
                   int nudged, double nudge) {
  const auto sum = [&](int lane) { return sums[lane] + (lane == nudged ? nudge : 0); };
  if (learner.kind == "td") {
    const double chance = (1 + std::tanh(sum(0))) / 2;
    return -(((1 + aim.value) * std::log(chance)) + ((1 - aim.value) * std::log(1 - chance))) / 2;
  }
  double all = 0;
  for_each_column(board.playable(), [&](Column column) { all += std::exp(sum(column)); });
  const double p = std::exp(sum(aim.target.move)) / all;
  if (aim.target.good || std::has_single_bit(board.playable())) {
    return -std::log(p);
  }
  return learner.loss == Loss::ascent ? std::log(p) : -std::log(1 - p);
}

void expect_the_stated_errors(const LearnerSettings& learner, const Outcome& outcome) {
  const std::vector<Position>& positions = outcome.positions;
  std::vector<Eight> sums(positions.size());
  std::ranges::transform(positions, sums.begin(), [](const Position& position) {
    return made_up_sums(0, position.value_or(Board()));
  });
  std::vector<Eight> errors(sums.size());
  std::vector<float> tally(2 * sums.size());
  run(FindErrors{positions.data(),
                 outcome.aims.data(),
                 learner.kind == "td",
                 learner.loss,
                 {sums.data()},
                 {errors.data()},
                 std::ssize(sums),
                 tally.data()},
      std::ssize(sums));
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto lane = static_cast<int>(i % lane_count);
    const auto loss = [&](double nudge) {
      return positions[i]
                 ? stated_loss(learner, *positions[i], outcome.aims[i], sums[i], lane, nudge)
                 : 0;
    };
    ASSERT_NEAR(tally[i], loss(0), 1e-4);
    ASSERT_EQ(tally[sums.size() + i], positions[i] ? 1 : 0);
    ASSERT_NEAR(errors[i][lane], (loss(1e-5) - loss(-1e-5)) / 2e-5, 1e-4);
  }
}

/// A value head reads a pattern layer that ReLU never cuts, so that Eigen's outputs and gradients
/// show the layer's sums and the spreading of their errors.
void expect_eigens_patterns(const std::vector<Position>& positions, Encoding encoding, Rng rng) {
  constexpr int width = 16;
  const Architecture architecture = build_architecture({.kind = "patterns",
                                                        .inputs = encoding,
                                                        .hidden = {},
                                                        .patterns = {.groups = 11, .cells = 4}},
                                                       {.policy = false, .value = true});
  Tensors weights = initial_weights(architecture, rng);
  std::ranges::fill(weights["patterns.bias"].values, 1);
  const std::vector<float>& head = weights["value.weight"].values;
  std::vector<float>& tables = weights["patterns.weight"].values;
  std::vector<float> sums(positions.size() * 2 * width, NAN);
  PatternPass pass{positions.data(),
                   std::ssize(positions),
                   architecture.layers[0].patterns->index(),
                   width,
                   tables.data(),
                   std::ssize(tables),
                   {sums.data()}};
  run(SumPatterns{pass}, std::ssize(positions) * width);

  Lesson lesson;
  std::vector<float> values;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::span own = std::span(sums).subspan(i * 2 * width, 2 * width);
    const float value = std::tanh(std::inner_product(
        head.begin(), head.end(), own.begin(), weights["value.bias"].values[0], std::plus(),
        [](float weight, float sum) { return weight * (sum + 1); }));
    std::ranges::transform(head, own.begin(), [&](float weight) { return weight * value; });
    if (positions[i]) {
      lesson.boards.push_back(*positions[i]);
      values.push_back(value);
    }
  }
  const auto network = make_eigen_network(architecture, weights);
  std::vector<Evaluation> expected(values.size());
  network->evaluate(lesson.boards, expected);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_NEAR(values[i], expected[i].value, 1e-5);
  }

  std::vector<float> gradient(tables.size());
  pass.tables = gradient.data();
  run(SpreadErrors{pass}, std::ssize(positions) * width);
  lesson.values.resize(values.size());
  Workers workers(1);
  network->backward(lesson, workers);
  const std::vector<float> mean = network->gradients().at("patterns.weight").values;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    ASSERT_NEAR(gradient[i] / static_cast<float>(values.size()), mean[i], 1e-5);
  }
}

LearnerSettings any_settings(std::string_view kind, Rng& rng) {
  const auto maybe = [&] { return rng.below(3) == 0 ? 0 : rng.uniform(); };
  return {.kind = kind,
          .explore = maybe(),
          .moves = static_cast<MoveChoice>(rng.below(2)),
          .extra_good_moves = static_cast<int>(rng.below(21)),
          .loss = static_cast<Loss>(rng.below(2)),
          .learn_from = static_cast<LearnFrom>(rng.below(2)),
          .lambda = maybe(),
          .opening = {.share = maybe(), .plies = 1 + static_cast<int>(rng.below(40))},
          .handicap = {.lead = rng.uniform(-1, 1), .explore = maybe()},
          .main_line_explore = maybe()};
}

class AMillionGames : public testing::TestWithParam<std::string_view> {};

TEST_P(AMillionGames, AreTheEnginesWithTheSameLessonsInputsAndErrors) {
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Rng rng(round);
    const LearnerSettings learner = any_settings(GetParam(), rng);
    const int seats = 1 + static_cast<int>(rng.below(2));
    const Outcome found = on_the_kernels(learner, seats, rng);
    const Outcome expected = on_the_engine(learner, seats, rng);
    EXPECT_EQ(found.counts, expected.counts);
    EXPECT_EQ(found.lessons[0].sum, expected.lessons[0].sum);
    EXPECT_EQ(found.lessons[1].sum, expected.lessons[1].sum);

    const auto encoding = static_cast<Encoding>(rng.below(2));
    const int as_planes = (plane_count(encoding) + 1) * cell_count;
    expect_the_engines_inputs(found.positions, encoding,
                              rng.below(2) == 0 ? input_count(encoding) : as_planes);
    expect_the_stated_errors(learner, found);
    expect_eigens_patterns(found.positions, encoding, rng);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, AMillionGames, testing::Values("last-move", "td"));

TEST(Kernels, Bfloat16RoundsToEvenAndKeepsEveryNaN) {
  const auto stored = [](float value) {
    std::uint16_t half = 0;
    const Numbers numbers{.data = &half, .is_bfloat16 = true};
    numbers.set(0, value);
    return numbers.get(0);
  };
  EXPECT_EQ(stored(257), 256);
  EXPECT_EQ(stored(259), 260);
  EXPECT_EQ(stored(-257.5), -258);
  EXPECT_EQ(stored(INFINITY), INFINITY);
  for (const std::uint32_t bits : {0x7fff'ffffU, 0xffff'ffffU, 0x7f80'0001U}) {
    EXPECT_TRUE(std::isnan(stored(std::bit_cast<float>(bits))));
  }
}

TEST(Kernels, AValueIsTheTanhOfItsSum) {
  for (int tenths = -1000; tenths <= 1000; ++tenths) {
    EXPECT_NEAR(value_of(static_cast<float>(tenths) / 10), std::tanh(tenths / 10.0), 3e-7);
  }
}

}  // namespace
}  // namespace c4::kernels
