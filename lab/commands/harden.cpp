#include "base/clocks.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"
#include "lab/commands/models.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "train/hardening/hardening.hpp"

namespace c4 {
namespace {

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
HardeningProgress progress_so_far(const Model& model, const Game& start, const fs::path& out,
                                  const fs::path& checkpoint) {
  const std::string task = hardening_task(model, start.board());
  const std::optional<Model> present = whole_model(out);
  const std::string in_file = present ? hardening_task(*present, start.board()) : task;
  std::optional<HardeningProgress> saved = present ? load_progress(checkpoint) : std::nullopt;
  if (!saved || !contains(saved->written, in_file)) {
    if (in_file != task) {
      throw InputError(
          "{} holds a model that this command did not write, and that may be better. To go "
          "on from it, give it as the model too; or choose another name",
          out.string());
    }
    return {.task = task, .model = model};
  }
  if (saved->task != task && !contains(saved->written, task)) {
    throw InputError("{} was hardened from another model; choose another name", out.string());
  }
  return std::move(*saved);
}

Reply reply(const std::string& file, const HardenResult& result) {
  const std::optional<std::uint64_t>& left = result.mistakes;
  return {{{"out", file}, {"mistakes", record(left)}, {"rounds", record(result.rounds)}},
          left ? fmt::format("{} has {} left. {}\n", file, counted(*left, "mistake"),
                             left == 0 ? "`c4lab exploit` checks it." : "The same command goes on.")
               : "No round has ended, so nothing was written.\n",
          result};
}

}  // namespace

HardenResult harden(const HardenRequest& request, Context& context) {
  if (!solver::is_solvable) {
    throw InputError("hardening needs the solver, for which {} is too hard", own_board.text());
  }
  refuse_a_runs_own(request.out);
  const Game& start = request.start;
  context.expect_stop(/*saves=*/true);
  Workers workers(threads_or_all_cores(request.threads), &context.stop);
  solver::Solver solver = solver::shared_solver();
  const fs::path checkpoint = request.out.string() + ".checkpoint";
  HardeningProgress progress =
      progress_so_far(*parse_model(request.model, context), start, request.out, checkpoint);
  Hardening hardening(progress.model, start.board(), solver, progress.taught);
  std::vector<HardeningRound>& rounds = progress.rounds;
  const auto fewest = [&] { return std::ranges::min(mapped(rounds, &HardeningRound::mistakes)); };

  const double began = wall_clock();
  const auto examine = [&]() -> const Strategy& {
    return hardening.examine(workers, [&](int ply, std::size_t positions) {
      context.handle(Progress{.detail = fmt::format("Round {} | at move {} | {}", rounds.size() + 1,
                                                    ply + 1, counted(positions, "position"))});
    });
  };
  const auto write_results = [&] {
    if (rounds.back().mistakes == fewest()) {
      write_file(request.out, encode_model(progress.model));
    }
    if (request.lessons) {
      write_file(*request.lessons, lessons_text(progress.taught));
    }
  };
  try {
    if (!rounds.empty()) {
      context.say(
          fmt::format("Going on after round {}, from {}.", rounds.size(), checkpoint.string()));
      write_results();  // a kill may have come just before
    }
    for (int round = 0; round < request.rounds && (rounds.empty() || fewest() > 0); ++round) {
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
      context.say(fmt::format(
          "Round {}: {} in {}, after {} and {}", rounds.size(),
          counted(rounds.back().mistakes, "mistake"), counted(strategy.size(), "position"),
          counted(progress.taught.size(), "lesson"), rough_duration(wall_clock() - began)));
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // Each round has saved what it found.
  }
  const std::optional left = rounds.empty() ? std::nullopt : std::optional(fewest());
  return {{.is_stopped = context.stop, .falls_short = left != 0}, left, rounds};
}

extern Command harden_command() {
  const auto request = std::make_shared<HardenRequest>();
  return {
      .name = "harden",
      .help = "Correct a strong model until it wins every game as first player",
      .examples = {"harden best --out hard.safetensors --from 4444453333"},
      .parameters =
          {parameter("MODEL", request->model,
                     "A pattern network with a value alone, as `strong` trains"),
           parameter(
               "--out", request->out,
               "The model with the fewest mistakes so far. The same command goes on from there",
               output_file({".safetensors"}), "FILE"),
           parameter("--rounds", request->rounds, "Give up after so many more", whole(1, 10'000)),
           start_parameter(request->start),
           parameter("--lessons", request->lessons, "Write all that it was taught here",
                     output_file({".txt"}), "FILE"),
           threads_parameter(request->threads)},
      .run = [=](Context& context) { return reply(request->out, harden(*request, context)); }};
}

}  // namespace c4
