#include "lab/config/options.hpp"

#include <algorithm>
#include <vector>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/workers.hpp"
#include "lab/config/codecs.hpp"

namespace c4 {
namespace {

using namespace codecs;

std::vector<Option> lab_keys() {
  return {
      option("name", C4_FIELD(Config, name), free_text(),
             "The run's name. By default, that of the config's file.", fixed, run_wide),
      option("seed", C4_FIELD(Config, seed), whole<std::uint64_t>(0, largest_seed),
             "Seeds every random choice.", fixed, AlsoCalled{{"random_seed", "random_state"}}),
      option("seeds", C4_FIELD(Config, seeds), whole<int>(1, 1000),
             "Repeats of an experiment, with `seed`, `seed` + 1 and so on. A study can take more "
             "on resume.",
             fixed, run_wide),
      option("threads", C4_FIELD(Config, threads), whole<int>(0, max_threads),
             "Threads of each process, shared equally between its arms or jobs. 0 is one for each "
             "core.",
             run_wide,
             AlsoCalled{{"workers", "num_workers", "num_threads", "cores", "cpus", "n_jobs"}}),
      option("device", C4_FIELD(Config, device), device(), "Where to train; see [GPUs](gpu.md).",
             AlsoCalled{{"gpu", "cuda", "accelerator"}}),
      option(
          "backend", C4_FIELD(Config, backend), one_of(backend_names),
          "`torch` trains any network anywhere. `eigen` is the CPU's fast path for perceptrons and "
          "pattern networks, and `stacked` a GPU's for `last-move` and `td`. `auto` takes those."),
      option("precision", C4_FIELD(Config, precision), one_of(precision_names),
             "Of the network's products in training. `auto` is `bfloat16` on a GPU that is made "
             "for it, and otherwise `float32`."),
      option(
          "trainer", C4_FIELD(Config, trainer), trainers().codec(),
          "How to train; see [Methods](methods.md). An arm named after a trainer defaults to it.",
          fixed),
      option("budget.time", C4_FIELD(Config, budget.time), or_none(duration()),
             "Elapsed training time for each arm, without comparisons. With no budget at all, 1m.",
             run_wide, AlsoCalled{{"duration", "time_limit", "max_time", "timeout"}}),
      option("budget.cpu", C4_FIELD(Config, budget.cpu), or_none(duration()),
             "Processor time for each arm, summed over its threads.", run_wide),
      option("budget.games", C4_FIELD(Config, budget.games), or_none(whole<std::uint64_t>(1)),
             "Games for each arm, counting those of all its members.", run_wide,
             AlsoCalled{{"epochs", "episodes", "steps", "iterations", "generations", "num_games"}}),
      option("budget.times", C4_FIELD(Config, budget_times), number(0.001, 1000),
             "An experiment's arm gets so many times the budget.", fixed),
      option(
          "checkpoint.every", C4_FIELD(Config, checkpoint_every), interval(),
          "How often to save a checkpoint. A run also saves at each comparison and when it ends.",
          run_wide, AlsoCalled{{"save_every", "save_interval", "checkpoint_interval"}}),
      option("checkpoint.keep", C4_FIELD(Config, checkpoints_kept), whole<int>(1, 1000),
             "How many of the latest checkpoints stay. With more than one, a run survives damage "
             "to the newest.",
             run_wide),
      option("compare.every", C4_FIELD(Config, compare_every), interval(),
             "How often to diagnose each arm and match them. The end of a run always does.",
             run_wide, AlsoCalled{{"eval_every", "eval_interval"}}),
      option("compare.games", C4_FIELD(Config, compare_games), match_games(),
             "Games in each of those matches.", run_wide, AlsoCalled{{"eval_games"}}),
      option("compare.against", C4_FIELD(Config, against), opponent_names(),
             "The arms and other players that this one is compared with. If no arm names another, "
             "all pairs of arms are.",
             AlsoCalled{{"opponent", "opponents"}}),
  };
}

/// The lab sets the learning rate before each step, and the length of a series.
std::vector<Option> pace_keys() {
  const Need a_fall = need<Config>("learner.decay.to", "`learner.decay.to` below 1",
                                   [](const auto& own) { return own.decay.to < 1; });
  return {
      option("learner.decay.to", C4_FIELD(Config, decay.to), share(),
             "The rate falls in a straight line to this share of itself, and stays there.",
             for_updates, AlsoCalled{{"lr_decay", "learning_rate_decay", "scheduler"}}),
      option("learner.decay.time", C4_FIELD(Config, decay.length.time), or_none(duration()),
             "The fall ends at the first of these three limits. With none, they are the budget's.",
             for_updates, a_fall),
      option("learner.decay.cpu", C4_FIELD(Config, decay.length.cpu), or_none(duration()),
             "Processor time.", for_updates, a_fall),
      option("learner.decay.games", C4_FIELD(Config, decay.length.games),
             or_none(whole<std::uint64_t>(1)), "Games.", for_updates, a_fall),
      option("series.games", C4_FIELD(Config, series_games), whole<int>(1, 100'000),
             "Games in a series.", fixed, AlsoCalled{{"batch_size"}}),
  };
}

/// Puts each key after the last that shares most sections with it, as nested YAML needs.
void add_keys(std::vector<Option>& all, const std::vector<Option>& more) {
  for (const Option& option : more) {
    auto last = all.rend();
    for (std::string section = option.key;
         last == all.rend() && section.find('.') != std::string::npos;) {
      section.resize(section.rfind('.'));
      last = std::ranges::find_if(all.rbegin(), all.rend(), [&](const Option& other) {
        return other.key.starts_with(section + '.');
      });
    }
    all.insert(last == all.rend() ? all.end() : last.base(), option);
  }
}

/// If only some of the kinds that `chooser` picks from use a key, it needs one of them.
void add_need_of_a_kind(Option& option, const Option& chooser) {
  std::vector<std::string> users;
  for (const auto& [key, name, keys] : all_kinds()) {
    if (key == chooser.key &&
        (is_among(option.key, keys->shared) || contains(keys->own, option.key, &Option::key))) {
      users.push_back(name);
    }
  }
  if (!users.empty()) {
    const auto unmet_by = [=, key = chooser.key, chosen = chooser.write](const ConfigParts& all) {
      return contains(users, chosen(all)) ? "" : key;
    };
    option.needs.insert(
        option.needs.begin(),
        {fmt::format("`{}: {}`", chooser.key, fmt::join(users, "` or `")), unmet_by});
  }
}

void add_needs_of_updates(Option& option) {
  option.needs.push_back({"members that learn", [](const ConfigParts& all) {
                            return std::string(all.of<Config>().workload().learning_is_off_by);
                          }});
  if (option.key != "learner.rate") {
    option.needs.push_back(
        need<LearnerSettings>("learner.rate", "a learning rate above 0",
                              [](const auto& own) { return own.adam.rate > 0; }));
  }
}

std::vector<Option> declare_options() {
  std::vector<Option> all = lab_keys();
  add_keys(all, network_keys());
  add_keys(all, learner_keys());
  add_keys(all, pace_keys());
  for (const KindEntry& kind : all_kinds()) {
    add_keys(all, kind.keys->own);
  }
  for (Option& option : all) {
    if (option.is_for_updates) {
      add_needs_of_updates(option);
    }
    for (const char* chooser : {"network.kind", "learner.kind", "trainer"}) {
      add_need_of_a_kind(option, *std::ranges::find(all, chooser, &Option::key));
    }
  }
  return all;
}

}  // namespace

std::span<const KindEntry> all_kinds() {
  static const std::vector<KindEntry> entries = [] {
    std::vector<KindEntry> all;
    const auto add = [&](const char* key, const auto& registry) {
      for (const auto& kind : registry.kinds) {
        all.push_back({key, std::string(kind.name), &kind.keys});
      }
    };
    add("trainer", trainers());
    add("learner.kind", learners());
    add("network.kind", networks());
    return all;
  }();
  return entries;
}

std::span<const Option> all_options() {
  static const std::vector<Option> options = declare_options();
  return options;
}

const Option& option_named(std::string_view key) {
  const auto option = std::ranges::find(all_options(), key, &Option::key);
  if (option == all_options().end()) {
    throw InputError("{} is not a key that takes a value", quote(key));
  }
  return *option;
}

}  // namespace c4
