#include <algorithm>

#include "arena/matches/match.hpp"
#include "base/workers.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

using namespace codecs;

bool names_a_gpu(std::string_view word) {
  if (word.starts_with("cuda:") || word.starts_with("rocm:")) {
    return word.size() > 5 && word.size() <= 7 &&
           word.find_first_not_of("0123456789", 5) == std::string_view::npos;
  }
  return word == "cuda" || word == "rocm";
}

std::string parse_device(std::string_view text) {
  std::string word = lower_case(trimmed(text));
  if (word != "auto" && word != "cpu" && !names_a_gpu(word)) {
    throw InputError("{} is not one of: auto, cpu, cuda, cuda:N, rocm, rocm:N", quote(text));
  }
  return word;
}

std::vector<std::string> read_opponent_names(const Setting& setting) {
  constexpr std::size_t most = 1000;
  if (setting.values.size() > most) {
    throw InputError("it may have {} names", with_commas(most));
  }
  std::vector<std::string> names;
  for (const std::string& name : setting.values) {
    if (!contains(names, name)) {
      names.push_back(text(longest_path).read({.values = {name}}));
    }
  }
  return names;
}

Codec<Interval> interval() {
  return plain<Interval>("an interval", parse_interval, exact_interval);
}

Codec<int> match_games() {
  return plain<int>(fmt::format("an even number, 2 to {}", with_commas(max_match_games)),
                    parse_match_games, [](int games) { return std::to_string(games); });
}

Codec<std::vector<std::string>> opponent_names() {
  return {"an arm or a player, or a list of them", read_opponent_names,
          [](std::vector<std::string> names) {
            std::ranges::transform(names, names.begin(), text(longest_path).write);
            return fmt::format("[{}]", fmt::join(names, ", "));
          }};
}

Codec<std::vector<PastBudget>> budgets() {
  return {"a list of limits, such as `[games=5000, cpu=1m]`",
          [](const Setting& setting) { return mapped(setting.values, parse_budget); },
          [](const std::vector<PastBudget>& all) {
            return fmt::format("[{}]", fmt::join(mapped(all, exact_budget), ", "));
          }};
}

Codec<std::string> device() {
  return plain<std::string>("`auto`, `cpu`, `cuda`, `cuda:N`, `rocm`, `rocm:N`", parse_device,
                            std::identity());
}

/// It takes the name of a kind, or that of a user's class.
Option trainer_key() {
  Option key = option(
      "trainer", C4_FIELD(Config, trainer), trainers().codec(),
      "How to train; see [Methods](methods.md). An arm named after a trainer defaults to it. "
      "`trainer.NAME` sets an argument of [your own class](trainers.md).",
      fixed, a_function);
  key.accepts += ", or a class from Python";
  key.read = [read_kind = key.read](ConfigParts& config, const Setting& setting) {
    std::optional<std::string>& users = config.of<UserTrainerSettings>().name;
    users.reset();
    if (codecs::single(setting).find('#') == std::string::npos) {
      read_kind(config, setting);
    } else {
      users = codecs::from_python().read(setting);
      config.of<Config>().trainer = user_trainer_name;
    }
  };
  key.write = [write_kind = key.write](const ConfigParts& config) {
    const std::optional<std::string>& users = config.of<UserTrainerSettings>().name;
    return users ? codecs::from_python().write(users) : write_kind(config);
  };
  return key;
}

}  // namespace

std::vector<Option> lab_keys() {
  return {
      option("name", C4_FIELD(Config, name), text(200),
             "The run's name. By default, that of the config's file.", fixed, run_wide),
      option("as_arm", C4_FIELD(Config, as_arm), or_none(text(64)),
             "For `train`: gives the weights that an experiment's arm of this name would get.",
             fixed, run_wide),
      option("board", C4_FIELD(Config, sides),
             plain<BoardSize>("`4x4` to `9x9`", parse_sides, std::mem_fn(&BoardSize::sides)),
             "Columns by rows; see [Other boards](boards.md).", fixed, run_wide,
             AlsoCalled{{"columns", "rows", "height", "board_size"}}),
      option("connect", C4_FIELD(Config, connect),
             plain<int>("3 to 6", parse_connect, [](int discs) { return std::to_string(discs); }),
             "The discs in a row that win.", fixed, run_wide,
             AlsoCalled{{"inarow", "in_a_row", "x_in_row"}}),
      option("seed", C4_FIELD(Config, seed), whole<std::uint64_t>(0, largest_seed),
             "Seeds every random choice.", fixed, AlsoCalled{{"random_seed", "random_state"}}),
      option("seeds", C4_FIELD(Config, seeds), whole<int>(1, 1000),
             "Repeats of an experiment, with `seed`, `seed` + 1 and so on. A resume can add more.",
             fixed, run_wide),
      option("threads", C4_FIELD(Config, threads), whole<int>(0, max_threads),
             "Threads of each process, shared equally between its jobs. 0 is one for each core.",
             run_wide,
             AlsoCalled{{"workers", "num_workers", "num_threads", "cores", "cpus", "n_jobs"}}),
      option("device", C4_FIELD(Config, device), device(), "Where to train; see [GPUs](gpu.md).",
             AlsoCalled{{"gpu", "cuda", "accelerator"}}),
      option("backend", C4_FIELD(Config, backend), one_of(backend_names),
             "`torch` trains any network anywhere. `eigen` is the CPU's fast path for the built-in "
             "networks, and `stacked` a GPU's for `last-move` and `td`. `auto` takes those."),
      option(
          "precision", C4_FIELD(Config, precision), one_of(precision_names),
          "Of the network's products in training. `auto` is [`int16`](speed.md#whole-numbers) on "
          "the back end `eigen`, `bfloat16` on a GPU that is made for it, and otherwise "
          "`float32`."),
      trainer_key(),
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
          "budget.history", C4_FIELD(Config, budget_history), budgets(),
          "The budgets that the run has had, which [a falling rate](learners.md#the-falling-rate) "
          "follows. c4lab fills this in.",
          run_wide),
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

std::vector<Option> pace_keys() {
  const Need a_fall = need<Config>("learner.decay.to", "`learner.decay.to` below 1",
                                   [](const auto& own) { return own.decay.to < 1; });
  return {
      option("learner.decay.to", C4_FIELD(Config, decay.to), share(),
             "The rate [falls](learners.md#the-falling-rate) to this share of itself by the end of "
             "the budget.",
             for_updates, AlsoCalled{{"lr_decay", "learning_rate_decay", "scheduler"}}),
      option("learner.decay.time", C4_FIELD(Config, decay.length.time), or_none(duration()),
             "If one of these three limits is set, the fall ends there instead, and the rate stays "
             "low.",
             for_updates, a_fall),
      option("learner.decay.cpu", C4_FIELD(Config, decay.length.cpu), or_none(duration()),
             "Processor time.", for_updates, a_fall),
      option("learner.decay.games", C4_FIELD(Config, decay.length.games),
             or_none(whole<std::uint64_t>(1)), "Games.", for_updates, a_fall),
      option("series.games", C4_FIELD(Config, series_games), whole<int>(1, 100'000),
             "Games in a series.", fixed, AlsoCalled{{"batch_size"}}),
  };
}

}  // namespace c4
