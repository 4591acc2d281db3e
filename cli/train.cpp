#include <cmath>

#include "base/ranks.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/run/comparison.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/results.hpp"
#include "lab/run/run.hpp"
#include "lab/run/status.hpp"
#include "lab/run/users_code.hpp"
#include "lab/store/run_folder.hpp"

namespace c4::cli {
namespace {

int print_estimate(const Arguments& arguments, const Plan& plan, const fs::path& folder) {
  const Estimate cost = estimate(plan);
  if (const auto warning = disk_warning(cost.disk, folder)) {
    Console().warn(*warning);
  }
  arguments.print({{"config", plan_yaml(plan)},
                   {"seconds", cost.seconds},
                   {"disk_bytes", std::llround(cost.disk.bytes)},
                   {"peak_disk_bytes", std::llround(cost.disk.peak_bytes)},
                   {"memory_bytes", std::llround(cost.memory_bytes)}},
                  fmt::format("{}# {}\n", plan_yaml(plan), describe(cost)));
  return 0;
}

void print_summary(const Arguments& arguments, const Ending& ending) {
  const auto& [summary, whereabouts] = ending;
  RecordWriter io{record(summary)};
  io.derived("folder", whereabouts.folder.string());
  io.maybe("report_error", whereabouts.report_error);
  arguments.print(io.json, summary_text(summary) + next_steps(summary, whereabouts));
}

int print_finished(const Arguments& arguments, const fs::path& folder) {
  call_off_launch();
  const fs::path report = folder / report_file_name;
  const Ending ending{read_status(folder),
                      {folder, fs::exists(report) ? std::optional(report) : std::nullopt}};
  Console().say(fmt::format("{} has finished, so there is nothing to do.", folder.string()));
  print_summary(arguments, ending);
  return 0;
}

int run_and_print(const Arguments& arguments, RunStart start, Console& console,
                  const std::atomic<bool>& stop) {
  const Ending ending = lead_launch(std::move(start), console, stop);
  print_summary(arguments, ending);
  const auto& [summary, whereabouts] = ending;
  if (summary.status == RunStatus::failed) {
    throw std::runtime_error(summary.error);
  }
  if (!whereabouts.report_error.empty() && summary.status == RunStatus::finished) {
    throw std::runtime_error(fmt::format(
        "{}. The rest of the run is saved, and `{}` writes its report", whereabouts.report_error,
        command_to_type("report " + shell_word(whereabouts.folder))));
  }
  return summary.status == RunStatus::stopped ? stopped_exit_status() : 0;
}

/// Rank 0 reads the config and speaks for the job.
int join() {
  Console console;
  join_launch(console, stop_run_on_signals());
  return 0;
}

int start(const Arguments& arguments, RunKind kind) {
  if (this_launch().rank > 0) {
    return arguments.has("--dry-run") ? 0 : join();
  }
  const auto folder =
      arguments.parsed("--out", [](const std::string& path) { return fs::path(path); });
  if (arguments.has("--resume") && !folder) {
    throw InputError("--resume needs --out, to know where the run is");
  }
  ConfigSource source = read_config(arguments.text("CONFIG"), arguments.all("--set"));
  source.is_stored = arguments.has("--resume") && is_run(*folder);
  const Plan plan = make_plan(source, kind);
  Console console;
  require_functions(plan, console);
  if (!source.is_stored) {
    load_opponents(plan);  // so that one which cannot start leaves no folder
  }
  const auto warn_of_idle_keys = [&] {
    for (const std::string& warning : idle_key_warnings(source, plan)) {
      Console().warn(warning);
    }
  };
  if (arguments.has("--dry-run")) {
    require_memory(plan);
    warn_of_idle_keys();
    return print_estimate(arguments, plan, folder.value_or("runs"));
  }

  const std::atomic<bool>& stop = stop_run_on_signals();
  std::optional<RunStart> start = arguments.has("--resume")
                                      ? new_or_resumed_run(plan, *folder, console)
                                      : new_run(plan, folder);
  if (!start) {
    return print_finished(arguments, *folder);
  }
  warn_of_idle_keys();
  return run_and_print(arguments, std::move(*start), console, stop);
}

/// Naming an opponent with --set is trusting it too.
std::vector<std::string> trusted_players(const Arguments& arguments) {
  std::vector<std::string> names = arguments.all("--trust");
  for (const std::string& assignment : arguments.all("--set")) {
    for (const Setting& setting : read_override(assignment)) {
      append(names, setting.values);
    }
  }
  return names;
}

int resume(const Arguments& arguments) {
  if (is_tuning(arguments.text("DIR"))) {
    return resume_tuning(arguments, arguments.text("DIR"));
  }
  if (this_launch().rank > 0) {
    return join();
  }
  Console console;
  const std::atomic<bool>& stop = stop_run_on_signals();
  return run_and_print(arguments,
                       resumed_run(arguments.text("DIR"), arguments.all("--set"), console,
                                   trusted_players(arguments)),
                       console, stop);
}

Command start_command(RunKind kind, std::string help, std::string_view presets,
                      std::vector<std::string> examples) {
  return {
      .name = std::string(run_kind_names.of(kind)),
      .help = std::move(help),
      .examples = std::move(examples),
      .parameters = {{"CONFIG", fmt::format("A YAML file, or a preset: {}", presets), Takes::one},
                     {"--out", "The run's folder (default: a new one in runs/)", Takes::at_most_one,
                      "DIR"},
                     set_parameter(),
                     {"--resume",
                      "If DIR holds this run already, go on with it, unless it has finished",
                      Takes::nothing},
                     {"--dry-run",
                      "Only print the resolved config, and the time, disk and memory that it needs",
                      Takes::nothing}},
      .run = [kind](const Arguments& arguments) { return start(arguments, kind); }};
}

}  // namespace

Command experiment_command() {
  return start_command(RunKind::experiment,
                       "Train several arms on the same budget and compare them",
                       "quick, polish, study, original, gpu",
                       {"experiment quick --out runs/first",
                        "experiment mine.yaml --set seeds=5 --set budget.cpu=30s"});
}

Command train_command() {
  return start_command(RunKind::train, "Train one arm",
                       "strong, gpu-strong, alphazero, normal, genetic, es, best",
                       {"train strong --out runs/second",
                        "train genetic --set genetic.population=10 --set budget.time=5m"});
}

Command resume_command() {
  return {.name = "resume",
          .help = "Go on with a run, or extend it with a larger budget",
          .examples = {"resume runs/first", "resume runs/first --set budget.cpu=2m"},
          .parameters =
              {{"DIR", "The run's folder", Takes::one},
               set_parameter(),
               {"--trust",
                "An opponent of the run that is a program, a script or TorchScript, and may be run",
                Takes::any_number, "PLAYER"}},
          .run = resume};
}

}  // namespace c4::cli
