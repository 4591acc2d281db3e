#include "lab/bench/parts.hpp"

#include <deque>

#include "arena/grading/graded_set.hpp"
#include "arena/matches/match.hpp"
#include "arena/players/player_spec.hpp"
#include "base/clocks.hpp"
#include "engine/perft.hpp"
#include "engine/solver/solver.hpp"
#include "lab/config/plan.hpp"
#include "lab/job/arm.hpp"
#include "nn/eigen/backend.hpp"

namespace c4 {
namespace {

using Measurements = std::vector<Measurement>;

ArmPlan preset_on_cpu(const std::string& preset, std::vector<std::string> sets) {
  sets.insert(sets.end(),
              {"device=cpu", "board=" + own_board.sides(), fmt::format("connect={}", line_length)});
  ConfigSource source{.name = preset, .settings = read_settings(preset_text(preset), preset)};
  for (const std::string& assignment : sets) {
    append(source.overrides, read_override(assignment));
  }
  return make_plan(source, RunKind::train).arms.front();
}

/// A preset in training, with no folder and no comparisons.
struct Practice {
  Practice(const std::string& preset, int threads, std::vector<std::string> sets = {})
      : plan(preset_on_cpu(preset, std::move(sets))),
        workers(threads),
        population(make_population(plan, {}, workers)),
        trainer(make_trainer(plan, *population)) {}

  /// Gives a last-move network the zeros, and the length of games, that it has for most of a run.
  void warm_up() const {
    for (int series = 0; series < 300; ++series) {
      trainer->step();
    }
  }

  /// So many series, or whole cycles of a trainer that has them. It counts moves.
  Work work(int count = 1) {
    return [this, count] {
      std::uint64_t moves = 0;
      for (int done = 0; done < count;) {
        const std::uint64_t before = trainer->cycles();
        const StepReport report = trainer->step();
        done += !plan.config.trainer_kind().cycle || trainer->cycles() > before ? 1 : 0;
        moves += report.moves;
        evaluations += report.evaluations;
        lessons += report.loss.positions;
      }
      return moves;
    };
  }

  /// For the work so far, if no zero were skipped. A pattern layer still sums only its rows.
  [[nodiscard]] double dense_multiply_adds() const {
    double total = 0;
    for (const Layer& layer : plan.config.architecture().layers) {
      const std::int64_t forward =
          layer.patterns ? layer.patterns->table_count() * layer.outputs : layer.weight_count();
      // A lesson adds the weights' gradient, and above the first layer the inputs' errors.
      total += static_cast<double>(forward * (evaluations + (lessons * (layer.source ? 2 : 1))));
    }
    return total;
  }

  ArmPlan plan;
  Workers workers;
  std::unique_ptr<Population> population;
  std::unique_ptr<Trainer> trainer;
  std::uint64_t evaluations = 0;
  std::uint64_t lessons = 0;
};

Model trained_model(int seed) {
  const Practice practice("normal", 1, {fmt::format("seed={}", seed)});
  practice.warm_up();
  return {.architecture = practice.plan.config.architecture(),
          .weights = practice.trainer->champion().weights};
}

struct MatchPractice {
  explicit MatchPractice(int threads) : workers(threads) {}

  Work work(int games) {
    return [this, games] { return play_match(*a, *b, {.games = games}, workers).all.games(); };
  }

  Workers workers;
  std::unique_ptr<Player> a = make_model_player(trained_model(1));
  std::unique_ptr<Player> b = make_model_player(trained_model(2));
};

Timing time_alone(const Work& work, const BenchSettings& settings) {
  return time_in_turns({work}, settings.seconds).front();
}

Measurements measure_engine(const BenchSettings& settings) {
  const Work random_games = [rng = Rng()]() mutable {
    std::vector<SeatedGame> games(100);
    for (SeatedGame& game : games) {
      game.rng = Rng(rng.next());
    }
    const RandomPlayer player;
    play_games(games, player, player, Workers(1));
    return std::transform_reduce(games.begin(), games.end(), 0, std::plus(),
                                 [](const SeatedGame& game) { return game.game.board().ply(); });
  };
  return {{"random games", "moves", time_alone(random_games, settings)},
          {"perft 8", "sequences", time_alone([] { return perft(Board(), 8); }, settings)}};
}

Measurements measure_inference(const BenchSettings& settings) {
  const std::vector<Board> boards = mapped(built_in_set().positions, &GradedPosition::board);
  const auto untrained = [](const NetworkShape& shape) {
    const Architecture architecture = build_architecture(shape);
    return Model{.architecture = architecture, .weights = initial_weights(architecture, Rng())};
  };
  const std::vector<std::pair<std::string, Model>> models{
      {"perceptron", trained_model(1)},
      {is_standard_board ? "patterns (best)" : "patterns",
       is_standard_board ? shipped_model()
                         : untrained({.kind = "patterns", .inputs = Encoding::threats})},
      {"residual", untrained({.kind = "residual"})}};
  Measurements all;
  for (const auto& [name, model] : models) {
    const auto network = make_eigen_evaluator(model.architecture, model.weights);
    std::vector<Evaluation> results(boards.size());
    const Work work = [&] {
      network->evaluate(boards, results);
      return boards.size();
    };
    all.push_back({name, "positions", time_alone(work, settings)});
  }
  return all;
}

Measurements measure_learners(const BenchSettings& settings) {
  const Work matrices = [] {
    // Several, so that the first, from a cold cache, counts little.
    for (int repeat = 0; repeat < 10; ++repeat) {
      multiply_dense_matrices();
    }
    return 1;
  };
  Measurements all;
  for (const char* preset : {"normal", "strong", "alphazero"}) {
    Practice practice(preset, 1);
    if (practice.plan.config.learner().kind == "last-move") {
      practice.warm_up();
    }
    const std::vector<Timing> both = time_in_turns({matrices, practice.work()}, settings.seconds);
    const double rate = both[0].multiply_adds / both[0].seconds;
    const double possible = rate * both[1].seconds;
    all.push_back({.name = fmt::format("{} ({})", practice.plan.config.learner().kind, preset),
                   .unit = "moves",
                   .timing = both[1],
                   .share = MatrixShare{.matrix_rate = rate,
                                        .made = both[1].multiply_adds / possible,
                                        .if_dense = practice.dense_multiply_adds() / possible}});
  }
  return all;
}

/// On one thread and then, if there are more, on all of them.
Measurements measure_threads(Measurement one, const std::function<Work(int threads)>& work_on,
                             const BenchSettings& settings) {
  if (settings.threads == 1) {
    one.timing = time_alone(work_on(1), settings);
    return {one};
  }
  const std::vector<Timing> both =
      time_in_turns({work_on(1), work_on(settings.threads)}, settings.seconds);
  Measurement several = one;
  one.timing = both[0];
  several.timing = both[1];
  several.threads = settings.threads;
  several.speed_up = both[0].seconds / both[1].seconds;
  return {one, several};
}

Measurements measure_normal(const BenchSettings& settings) {
  constexpr int games_in_a_turn = 4000;  // so that waking the threads counts little
  Measurements all;
  for (const int games : {100, 1000}) {
    std::deque<Practice> practices;
    const auto work_on = [&](int threads) {
      Practice& practice = practices.emplace_back(
          "normal", threads, std::vector{fmt::format("series.games={}", games)});
      practice.warm_up();
      return practice.work(games_in_a_turn / games);
    };
    append(all, measure_threads(
                    {.name = fmt::format("series of {}", with_commas(games)), .unit = "moves"},
                    work_on, settings));
  }
  return all;
}

Measurements measure_genetic(const BenchSettings& settings) {
  std::deque<Practice> practices;
  return measure_threads(
      {.name = "a generation of 40", .unit = "moves", .is_one_job = true},
      [&](int threads) { return practices.emplace_back("genetic", threads).work(); }, settings);
}

Measurements measure_match(const BenchSettings& settings) {
  MatchPractice match(settings.threads);
  return {{.name = "a match of 2,000",
           .unit = "games",
           .timing = time_alone(match.work(2000), settings),
           .threads = settings.threads,
           .is_one_job = true}};
}

Measurements measure_solver(const BenchSettings& settings) {
  const std::vector<Board> all = mapped(built_in_set().positions, &GradedPosition::board);
  const int latest = std::ranges::max(all, {}, &Board::ply).ply();
  const int fewest = std::min(std::max(cell_count / 3, cell_count - 28), latest);
  std::vector<Board> boards;
  std::ranges::copy_if(all, std::back_inserter(boards), [&](const Board& board) {
    return board.ply() >= fewest && board.ply() <= fewest + 6 && boards.size() < 100;
  });
  const Work work = [&] {
    solver::Table table(64U << 20U);
    const solver::Book no_book;
    solver::Solver solver(table, no_book);
    for (const Board& board : boards) {
      solver.score(board);
    }
    return solver.nodes();
  };
  return {
      {.name = fmt::format("{} exact scores, at {} to {} discs", boards.size(), fewest, fewest + 6),
       .unit = "nodes",
       .timing = time_alone(work, settings),
       .is_one_job = true}};
}

Measurements measure_scaling(const BenchSettings& settings) {
  Measurements all;
  const auto grow = [&](Measurement larger, const std::vector<Work>& works, double size_of_unit) {
    const std::vector<Timing> both = time_in_turns(works, settings.seconds);
    larger.timing = both[1];
    larger.growth = {.work = size_of_unit * both[1].units / both[0].units,
                     .time = both[1].seconds / both[0].seconds};
    all.push_back(larger);
  };
  // A round robin of 400 would be a hundred times the games.
  Practice few("genetic", settings.threads, {"genetic.pairing=swiss"});
  Practice many("genetic", settings.threads, {"genetic.pairing=swiss", "genetic.population=400"});
  grow({"a Swiss generation of 400", "moves", {}, settings.threads, true},
       {few.work(), many.work()}, 1);

  Practice narrow("normal", 1);
  Practice wide("normal", 1, {"network.hidden=[496, 496]"});
  grow({fmt::format("last-move, {}-496-496-{}", input_count(Encoding::plain), column_count),
        "moves"},
       {narrow.work(), wide.work()},
       static_cast<double>(wide.plan.config.architecture().parameter_count()) /
           static_cast<double>(narrow.plan.config.architecture().parameter_count()));

  MatchPractice match(settings.threads);
  grow({"a match of 20,000", "games", {}, settings.threads, true},
       {match.work(2000), match.work(20'000)}, 1);
  return all;
}

}  // namespace

std::vector<Timing> time_in_turns(const std::vector<Work>& works, double seconds) {
  std::vector<Timing> timings(works.size());
  do {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const std::uint64_t made = multiply_adds_on_this_thread();
      const double start = wall_clock();
      timings[i].units += static_cast<double>(works[i]());
      timings[i].seconds += wall_clock() - start;
      timings[i].multiply_adds += static_cast<double>(multiply_adds_on_this_thread() - made);
      timings[i].calls += 1;
    }
  } while (timings.back().seconds < seconds);
  return timings;
}

Measurements measure(BenchPart part, const BenchSettings& settings) {
  constexpr std::array parts{measure_engine,  measure_inference, measure_learners, measure_normal,
                             measure_genetic, measure_match,     measure_solver,   measure_scaling};
  return parts.at(static_cast<std::size_t>(part))(settings);
}

}  // namespace c4
