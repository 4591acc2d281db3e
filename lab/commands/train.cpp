#include <future>

#include "base/ranks.hpp"
#include "lab/commands/board_choice.hpp"
#include "lab/commands/runs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/experiment/summary.hpp"
#include "lab/job/memory.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/store/players.hpp"
#include "lab/store/starting_models.hpp"

namespace c4 {
namespace {

Reply reply(const RunResult& result, const Context& context) {
  const auto& [summary, folder, report_error, cause] = result.ending;
  if (this_launch().rank > 0) {
    return {};  // rank 0 speaks for all
  }
  RecordWriter io{record(summary, context.first_column)};
  io.derived("folder", folder.string());
  io.maybe("report_error", report_error);
  return {io.json, summary_text(summary) + next_steps(summary, folder, context), result,
          caveats_of(summary), summary.warnings()};
}

Reply reply(const Plan& plan, const Estimate& cost) {
  return {{{"config", plan_yaml(plan)},
           {"seconds", cost.seconds},
           {"disk_bytes", std::llround(cost.disk.bytes)},
           {"peak_disk_bytes", std::llround(cost.disk.peak_bytes)},
           {"memory_bytes", std::llround(cost.memory_bytes)}},
          fmt::format("{}# {}\n", plan_yaml(plan), describe(cost))};
}

RunResult carry_out(const RunStart& start, Context& context) {
  check_disk(rough_disk_use(start.plan), start.folder.name(), context);
  if (!is_standard_board) {
    // Their first use takes seconds, which no arm's clock should see.
    std::future graded = std::async(std::launch::async, [] { built_in_set(); });
    references();
    graded.get();
  }
  RunResult result{{}, lead_launch(start, renderers(), context)};
  const auto& [summary, folder, report_error, cause] = result.ending;
  if (cause && !start.plan.is_study()) {
    std::rethrow_exception(cause);  // it has nothing to show
  }
  result.is_stopped = summary.status == RunStatus::stopped;
  result.failure = cause;
  if (!report_error.empty() && summary.status == RunStatus::finished) {
    result.failure = std::make_exception_ptr(std::runtime_error(
        fmt::format("{}. The rest of the run is saved, and `{}` writes its report", report_error,
                    context.call("report", folder))));
  }
  return result;
}

RunResult join(Context& context) {
  context.expect_stop(/*saves=*/true);
  join_launch(renderers(), context);
  return {};
}

/// An opponent that the call itself names is trusted too.
void trust(std::span<const std::string> players, std::span<const Setting> given, Context& context) {
  context.trusts_all |= contains(players, no_value);
  append(context.trusted, players);
  for (const Setting& setting : given) {
    append(context.trusted, setting.values);
  }
}

std::pair<ConfigSource, Plan> planned(const StartRequest& request, Context& context) {
  if (request.resume && !request.out) {
    throw InputError("{} needs {}, to know where the run is", context.argument("--resume", "True"),
                     context.argument("--out"));
  }
  ConfigSource source = request.source(context);
  source.is_stored = request.resume && is_run(*request.out);
  Plan plan = make_plan(source, request.kind, lookup_for(context));
  if (source.is_stored) {
    read_starting_models(plan, *request.out, context);
  }
  return {source, with_user_code(plan, context)};
}

void warn_of_idle_keys(const ConfigSource& source, const Plan& plan, Context& context) {
  for (const std::string& warning : idle_key_warnings(source, plan)) {
    context.warn(warning);
  }
}

Parameter set_parameter(std::vector<Setting>& overrides) {
  return {.name = "--set",
          .help = "Changes one config key; may be repeated",
          .value_name = "KEY=VALUE",
          .takes = Takes::any_number,
          .read = [&](const std::string& text) { append(overrides, read_override(text)); },
          .keys = &overrides};
}

Parameter trust_parameter(std::vector<std::string>& trusted) {
  return parameter("--trust", trusted,
                   "Run this opponent of the config, which is a program, a script or TorchScript; "
                   "with no name, all of them",
                   as_given, "[PLAYER]")
      .taking(Takes::any_number_or_none);
}

Command start_command(RunKind kind, std::string help, std::string_view presets,
                      std::vector<std::string> examples) {
  const auto request = std::make_shared<StartRequest>(StartRequest{.kind = kind});
  const auto is_dry = std::make_shared<bool>();
  std::vector parameters = request->parameters(fmt::format("A YAML file, or a preset: {}", presets),
                                               "The run's folder (default: a new one in runs/)");
  parameters.insert(
      parameters.end(),
      {trust_parameter(request->trusted),
       parameter("--resume", request->resume,
                 "If DIR holds this run already, go on with it, unless it has finished"),
       parameter("--dry-run", *is_dry,
                 "Only print the resolved config, and the time, disk and memory that it needs")});
  const auto run = [=](Context& context) {
    if (*is_dry && this_launch().rank == 0) {
      const auto [plan, cost] = dry_run(*request, context);
      return reply(plan, cost);
    }
    return *is_dry ? Reply() : reply(start(*request, context), context);
  };
  return {std::string(run_kind_names.of(kind)), std::move(help), std::move(examples), parameters,
          run};
}

}  // namespace

ConfigSource ConfigRequest::source(const Context& context) const {
  ConfigSource source = config ? read_config(*config, overrides) : given_config(keys, overrides);
  source.code = context.code;
  return source;
}

std::vector<Parameter> ConfigRequest::parameters(std::string config_help, std::string out_help) {
  Parameter named = parameter("CONFIG", config, std::move(config_help)).taking(Takes::one);
  named.keys = &keys;
  std::vector all{named, parameter("--out", out, std::move(out_help), as_given, "DIR"),
                  set_parameter(overrides)};
  append(all, board_parameters([this](const char* key, const std::string& text) {
           overrides.push_back({.key = key, .values = {text}, .where = fmt::format("--{}", key)});
         }));
  return all;
}

std::pair<Plan, Estimate> dry_run(const StartRequest& request, Context& context) {
  const auto [source, plan] = planned(request, context);
  require_memory(plan);
  warn_of_idle_keys(source, plan, context);
  const Estimate cost = estimate(plan);
  if (std::ranges::any_of(outside_pairs(plan), is_code, &ArmPair::b)) {
    context.note("a dry run starts no opponent that is code, so the time leaves out its moves.");
  }
  check_disk(cost.disk, request.out.value_or("runs"), context);
  return {plan, cost};
}

RunResult start(const StartRequest& request, Context& context) {
  if (this_launch().rank > 0) {
    return join(context);
  }
  const auto [source, plan] = planned(request, context);
  trust(request.trusted, request.keys, context);
  trust({}, request.overrides, context);
  if (!source.is_stored) {
    require_trust(plan, context);
    try_opponents(plan);
  }
  context.expect_stop(/*saves=*/true);
  std::optional<RunStart> begun = request.resume ? new_or_resumed_run(plan, *request.out, context)
                                                 : new_run(plan, request.out, context);
  if (begun) {
    warn_of_idle_keys(source, plan, context);
    return carry_out(*begun, context);
  }
  call_off_launch();
  context.say(fmt::format("{} has finished, so there is nothing to do.", request.out->string()));
  return {{}, {read_status(*request.out), *request.out}};
}

RunResult resume(const ResumeRequest& request, Context& context) {
  if (this_launch().rank > 0) {
    return join(context);
  }
  context.expect_stop(/*saves=*/true);
  trust(request.trusted, request.overrides, context);
  require_run(request.folder);
  require_own_functions(stored_plan(request.folder), request.functions);
  return carry_out(resumed_run(request.folder, request.overrides, context, request.allow_changes),
                   context);
}

extern Command experiment_command() {
  return start_command(RunKind::experiment,
                       "Train several arms on the same budget and compare them",
                       "quick, small, polish, study, original, gpu",
                       {"experiment quick --out runs/first",
                        "experiment mine.yaml --set seeds=5 --set budget.cpu=30s"});
}

extern Command train_command() {
  return start_command(RunKind::train, "Train one arm",
                       "strong, large, gpu-strong, alphazero, normal, genetic, es, best",
                       {"train strong --out runs/second",
                        "train genetic --set genetic.population=10 --set budget.time=5m"});
}

extern Command resume_command() {
  const auto request = std::make_shared<ResumeRequest>();
  const auto run = [=](Context& context) {
    const fs::path& folder = request->folder;
    const ConfigRequest search{folder / search_file_name, {}, request->overrides, folder};
    return is_tuning(folder) ? tuning_reply(tune(search, context), context)
                             : reply(resume(*request, context), context);
  };
  return {.name = "resume",
          .help = "Go on with a run, or extend it with a larger budget",
          .examples = {"resume runs/first", "resume runs/first --set budget.cpu=2m"},
          .parameters = {parameter("DIR", request->folder, "The run's folder"),
                         set_parameter(request->overrides),
                         trust_parameter(request->trusted),
                         parameter("--allow-changes", request->allow_changes, ""),
                         {.name = "functions", .keys = &request->functions}},
          .run = run};
}

}  // namespace c4
