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
#include "train/hardening/progress.hpp"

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

/// What an earlier command with the same model, start and output has done, if there was one.
HardeningProgress progress_so_far(const std::string& name, const Game& start, const fs::path& out,
                                  const fs::path& checkpoint) {
  const Model model = *parse_model(name);
  const std::string task = hardening_task(model, start.board());
  const std::optional<Model> present = whole_model(out);
  const std::string in_file = present ? hardening_task(*present, start.board()) : task;
  std::optional<HardeningProgress> saved = present ? load_progress(checkpoint) : std::nullopt;
  if (!saved || !contains(saved->written, in_file)) {
    if (in_file != task) {
      throw InputError(
          "--out: {} holds a model that this command did not write, and that may be better. To go "
          "on from it, give it as MODEL too; or choose another name",
          out.string());
    }
    return {.task = task, .model = model};
  }
  if (saved->task != task && !contains(saved->written, task)) {
    throw InputError("--out: {} was hardened from another model; choose another name",
                     out.string());
  }
  return std::move(*saved);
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
  const fs::path checkpoint = file->string() + ".checkpoint";
  HardeningProgress progress = progress_so_far(arguments.text("MODEL"), start, *file, checkpoint);
  Hardening hardening(progress.model, start.board(), solver, progress.taught);
  std::vector<HardeningRound>& rounds = progress.rounds;
  const auto fewest = [&] { return std::ranges::min(mapped(rounds, &HardeningRound::mistakes)); };

  Console console;
  const double began = wall_clock();
  const auto examine = [&]() -> const Strategy& {
    return hardening.examine(workers, [&](int ply, std::size_t positions) {
      console.status(fmt::format("Round {} | at move {} | {}", rounds.size() + 1, ply + 1,
                                 counted(positions, "position")));
    });
  };
  const auto write_results = [&] {
    if (rounds.back().mistakes == fewest()) {
      write_file(*file, encode_model(progress.model));
    }
    if (lessons) {
      write_file(*lessons, lessons_text(progress.taught));
    }
  };
  try {
    if (!rounds.empty()) {
      console.say(
          fmt::format("Going on after round {}, from {}.", rounds.size(), checkpoint.string()));
      write_results();  // a kill may have come just before
    }
    for (int round = 0; round < most_rounds && (rounds.empty() || fewest() > 0); ++round) {
      if (round == 0 && !rounds.empty()) {
        examine();
      }
      if (!rounds.empty()) {
        hardening.correct(workers);
      }
      const Strategy& strategy = examine();
      progress.model = hardening.model();
      progress.taught = hardening.taught();
      rounds.push_back({strategy.size(), strategy.mistakes().size(), progress.taught.size()});
      if (rounds.back().mistakes == fewest()) {
        progress.written.push_back(hardening_task(progress.model, start.board()));
      }
      save_progress(progress, checkpoint);
      write_results();
      console.say(fmt::format(
          "Round {}: {} in {}, after {} and {}", rounds.size(),
          counted(rounds.back().mistakes, "mistake"), counted(strategy.size(), "position"),
          counted(progress.taught.size(), "lesson"), rough_duration(wall_clock() - began)));
    }
  } catch (const Interrupted&) {
    console.clear_status();
  }

  const std::optional left = rounds.empty() ? std::nullopt : std::optional(fewest());
  const Json json{{"out", file->string()}, {"mistakes", record(left)}, {"rounds", record(rounds)}};
  arguments.print(
      stop ? marked_as_stopped(json) : json,
      left ? fmt::format("{} has {} left. {}\n", file->string(), counted(*left, "mistake"),
                         left == 0 ? "`c4lab exploit` checks it." : "The same command goes on.")
           : "No round has ended, so nothing was written.\n");
  if (stop) {
    return stopped_exit_status();
  }
  return left == 0 ? 0 : 1;
}

}  // namespace

Command harden_command() {
  return {.name = "harden",
          .help = "Correct a strong model until it wins every game as first player",
          .examples = {"harden best --out hard.safetensors --from 4444453333"},
          .parameters =
              {{"MODEL", "A pattern network with a value alone, as `strong` trains", Takes::one},
               {"--out",
                "The model with the fewest mistakes so far. The same command goes on from there",
                Takes::at_most_one, "FILE"},
               {"--rounds", fmt::format("Give up after so many more (default {})", default_rounds)},
               start_parameter(),
               {"--lessons", "Write all that it was taught here", Takes::at_most_one, "FILE"},
               threads_parameter()},
          .run = harden};
}

}  // namespace c4::cli
