#include "base/ranks.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/output/tuning_output.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/users_code.hpp"

namespace c4::cli {
namespace {

int run_search(const Arguments& arguments, const std::string& config,
               const std::optional<fs::path>& folder) {
  if (this_launch().size > 1) {
    throw InputError("tune runs as one process; start it without mpirun");
  }
  ConfigSource source = read_config(config, arguments.all("--set"));
  source.is_stored = folder && is_tuning(*folder);
  const Search search(source);
  Console console;
  const Plan first_round = search.plan_of(0, search.candidates());
  require_memory(with_lent_functions(first_round));
  source.tuning.clear();
  for (const std::string& warning : idle_key_warnings(source, first_round)) {
    console.warn(warning);
  }
  const Tuning tuning = tune(search, folder, console, stop_run_on_signals());
  arguments.print(tuning_record(search, tuning), tuning_text(search, tuning));
  return tuning.is_finished ? 0 : stopped_exit_status();
}

}  // namespace

int resume_tuning(const Arguments& arguments, const fs::path& folder) {
  return run_search(arguments, (folder / search_file_name).string(), folder);
}

Command tune_command() {
  return {
      .name = "tune",
      .help = "Search a config's ranges, with the same effort for each arm",
      .examples = {"tune normal --set 'tune.learner.rate=[0.0003, 0.03]' --set budget.cpu=5s",
                   "tune mine.yaml --out runs/search"},
      .parameters = {{"CONFIG", "A YAML file or a preset, with ranges under `tune`", Takes::one},
                     {"--out", "The search's folder; if it is there already, it goes on",
                      Takes::at_most_one, "DIR"},
                     set_parameter()},
      .run = [](const Arguments& arguments) {
        return run_search(
            arguments, arguments.text("CONFIG"),
            arguments.parsed("--out", [](const std::string& path) { return fs::path(path); }));
      }};
}

}  // namespace c4::cli
