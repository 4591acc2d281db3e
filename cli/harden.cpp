#include "base/clocks.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "train/hardening/hardening.hpp"

namespace c4::cli {
namespace {

constexpr int default_rounds = 40;

std::string lessons_text(const Preferences& taught) {
  std::string text =
      "# A position, a column that it was taught to prefer, and the column to avoid\n";
  for (const auto& [key, lesson] : taught) {
    text += fmt::format("{} {} {}\n", position_text(game_behind(lesson.board)), lesson.better + 1,
                        lesson.worse + 1);
  }
  return text;
}

int harden(const Arguments& arguments) {
  const std::optional<fs::path> file = arguments.output_file("--out", {".safetensors"});
  if (!file) {
    throw InputError("--out is required");
  }
  refuse_a_runs_own(*file);
  const std::optional<fs::path> lessons = arguments.output_file("--lessons", {".txt"});
  const int most_rounds = arguments.whole("--rounds", 1, 10'000).value_or(default_rounds);
  const Game start = arguments.start_position();
  const std::atomic<bool>& stop = stop_run_on_signals();
  Workers workers(arguments.threads(), &stop);
  solver::Solver solver = solver::shared_solver();
  Hardening hardening(*parse_model(arguments.text("MODEL")), start.board(), solver);

  Console console;
  Json rounds = Json::array();
  std::optional<std::size_t> left;
  const double began = wall_clock();
  try {
    for (int round = 1; round <= most_rounds && left != 0; ++round) {
      if (left) {
        hardening.correct(workers);
      }
      const Strategy& strategy = hardening.examine(workers, [&](int ply, std::size_t positions) {
        console.status(fmt::format("Round {} | at move {} | {}", round, ply + 1,
                                   counted(positions, "position")));
      });
      left = strategy.mistakes().size();
      write_file(*file, encode_model(hardening.model()));
      if (lessons) {
        write_file(*lessons, lessons_text(hardening.taught()));
      }
      rounds.push_back({{"positions", strategy.size()},
                        {"mistakes", *left},
                        {"lessons", hardening.taught().size()}});
      console.say(fmt::format("Round {}: {} in {}, after {} and {}", round,
                              counted(*left, "mistake"), counted(strategy.size(), "position"),
                              counted(hardening.taught().size(), "lesson"),
                              rough_duration(wall_clock() - began)));
    }
  } catch (const Interrupted&) {
    console.clear_status();
  }
  const Json json{{"out", file->string()}, {"mistakes", record(left)}, {"rounds", rounds}};
  arguments.print(stop ? marked_as_stopped(json) : json,
                  left ? fmt::format("{} has {} left. `c4lab exploit` checks it.\n", file->string(),
                                     counted(*left, "mistake"))
                       : "No round has ended, so nothing was written.\n");
  return stop ? stopped_exit_status() : 0;
}

}  // namespace

Command harden_command() {
  return {
      .name = "harden",
      .help = "Correct a strong model until it wins every game as first player",
      .examples = {"harden best --out hard.safetensors --from 4444453333"},
      .parameters =
          {{"MODEL", "A pattern network with a value alone, as `strong` trains", Takes::one},
           {"--out", "The corrected model, written after each round", Takes::at_most_one, "FILE"},
           {"--rounds", fmt::format("Give up after so many (default {})", default_rounds)},
           start_parameter(),
           {"--lessons", "Write all that it was taught here", Takes::at_most_one, "FILE"},
           threads_parameter()},
      .run = harden};
}

}  // namespace c4::cli
