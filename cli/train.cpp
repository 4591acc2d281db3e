#include <cmath>
#include <csignal>
#include <iostream>

#include <unistd.h>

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
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/store/starting_models.hpp"

namespace c4::cli {
namespace {

int print_estimate(const Arguments& arguments, const Plan& plan, const fs::path& folder) {
  const Estimate cost = estimate(plan);
  if (std::ranges::any_of(outside_pairs(plan), is_code, &ArmPair::b)) {
    Console().note("a dry run starts no opponent that is code, so the time leaves out its moves.");
  }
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
  if (arguments.has("--json")) {  // the text has them otherwise
    Console console;
    for (const std::string& warning : summary.warnings) {
      console.warn(warning);
    }
    for (const std::string& caveat :
         Caller::here() == nullptr ? *summary.caveats : std::vector<std::string>()) {
      console.say("Caveat: " + caveat);
    }
  }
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
        command_to_type("report " + path_word(whereabouts.folder))));
  }
  return summary.status == RunStatus::stopped ? stopped_exit_status() : 0;
}

/// Rank 0 reads the config and speaks for the job.
int join() {
  Console console;
  join_launch(console, stop_run_on_signals());
  return 0;
}

/// If there is a person to ask.
bool agrees_to_run(const std::string& player) {
  if (Caller::here() != nullptr || isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    return false;
  }
  fmt::print(stderr, "The opponent {:?} is code, and can do anything that you can. Run it? [y/N] ",
             player);
  std::string answer;
  const auto handler = std::signal(SIGINT, SIG_DFL);  // there is nothing to save yet
  std::getline(std::cin, answer);
  static_cast<void>(std::signal(SIGINT, handler));
  return contains(std::array{"y", "yes"}, lower_case(trimmed(answer)));
}

/// Naming an opponent with --set is trusting it too.
Consent consent_of(const Arguments& arguments) {
  std::vector<std::string> names = arguments.all("--trust");
  const bool trusts_all = contains(names, no_value);
  for (const std::string& assignment : arguments.all("--set")) {
    for (const Setting& setting : read_override(assignment)) {
      append(names, setting.values);
    }
  }
  return {.trusts = [=](const std::string& player) {
    return trusts_all || contains(names, player) || agrees_to_run(player);
  }};
}

Parameter trust_parameter() {
  return {"--trust",
          "Run this opponent of the config, which is a program, a script or TorchScript; with no "
          "name, all of them",
          Takes::any_number_or_none, "[PLAYER]"};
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
  Plan plan = make_plan(source, kind);
  if (source.is_stored) {
    read_starting_models(plan, *folder);
  }
  plan = with_lent_functions(plan);
  Console console;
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

  const Consent consent = consent_of(arguments);
  if (!source.is_stored) {
    require_trust(plan, consent);
    try_opponents(plan);
  }
  const std::atomic<bool>& stop = stop_run_on_signals();
  std::optional<RunStart> start = arguments.has("--resume")
                                      ? new_or_resumed_run(plan, *folder, console, consent)
                                      : new_run(plan, folder);
  if (!start) {
    return print_finished(arguments, *folder);
  }
  warn_of_idle_keys();
  return run_and_print(arguments, std::move(*start), console, stop);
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
  Consent consent = consent_of(arguments);
  consent.allows_changed_functions = arguments.has("--allow-changes");
  return run_and_print(arguments,
                       resumed_run(arguments.text("DIR"), arguments.all("--set"), console, consent),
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
                     trust_parameter(),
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
          .parameters = {{"DIR", "The run's folder", Takes::one},
                         set_parameter(),
                         trust_parameter(),
                         {"--allow-changes",
                          "For Python: go on though a function gives other answers than it did",
                          Takes::nothing}},
          .run = resume};
}

}  // namespace c4::cli
