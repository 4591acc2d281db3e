#include "base/ranks.hpp"
#include "lab/commands/runs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/job/memory.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/tuning_output.hpp"

namespace c4 {

Tuning tune(const ConfigRequest& request, Context& context) {
  if (this_launch().size > 1) {
    throw InputError("tune runs as one process; start it without mpirun");
  }
  ConfigSource source = request.source(context);
  source.is_stored = request.out && is_tuning(*request.out);
  const auto search = std::make_shared<const Search>(source, context);
  const Plan first_round = search->plan_of(0, search->candidates());
  require_memory(with_user_code(first_round, context));
  source.tuning.clear();
  for (const std::string& warning : idle_key_warnings(source, first_round)) {
    context.warn(warning);
  }
  context.expect_stop(/*saves=*/true);
  return tune(search, request.out, renderers(), context);
}

Reply tuning_reply(const Tuning& tuning, const Context& context) {
  return {tuning_record(tuning), tuning_text(tuning, context), {.is_stopped = !tuning.is_finished}};
}

extern Command tune_command() {
  const auto request = std::make_shared<ConfigRequest>();
  return {
      .name = "tune",
      .help = "Search a config's ranges, with the same effort for each arm",
      .examples = {"tune normal --set 'tune.learner.rate=[0.0003, 0.03]' --set budget.cpu=5s",
                   "tune mine.yaml --out runs/search"},
      .parameters = request->parameters("A YAML file or a preset, with ranges under `tune`",
                                        "The search's folder; if it is there already, it goes on"),
      .run = [=](Context& context) { return tuning_reply(tune(*request, context), context); }};
}

}  // namespace c4
