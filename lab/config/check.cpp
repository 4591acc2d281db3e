#include <set>

#include "lab/config/arm_pairs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"

namespace c4 {
namespace {

/// A schedule for a key that does nothing would be pure chance.
void check_evolving_keys(const Config& config) {
  for (const std::string& key : config.workload().evolving_keys) {
    if (const std::string why = why_idle(option_named(key), config); !why.empty()) {
      throw KeyClash({fmt::format("{}.", config.trainer), key},
                     fmt::format("{} cannot evolve: it {}", key, why));
    }
  }
}

void check_training(const Config& config, const Draft& draft) {
  try {
    const Architecture architecture = config.architecture();
    constexpr int most_layers = 50'000;
    if ((architecture.trunk_size() + (architecture.has_patterns() ? 0 : 1)) * config.networks() >
        most_layers) {
      throw KeyClash(
          {"network.hidden", "network.blocks", std::string(config.trainer_kind().size_key)},
          fmt::format("the members have more than the limit of {} layers in all",
                      with_commas(most_layers)));
    }
    const bool on_gpu = config.device != "auto" && config.device != "cpu";
    choose_backend(config.backend, architecture,
                   {.gpu = on_gpu ? std::optional(0) : std::nullopt, .precision = config.precision},
                   config.learner().kind, config);
    for (const auto& [key, name, keys] : all_kinds()) {
      if (keys->check != nullptr && option_named(key).write(config) == name) {
        keys->check(config);
      }
    }
    check_evolving_keys(config);
  } catch (const KeyClash& clash) {
    draft.refuse(clash.keys, clash.what());
  } catch (const InputError& error) {
    draft.refuse({"network.hidden", "network.", "learner.kind", "backend", "precision", "device"},
                 error.what());
  }
}

void check_lone_arm(const Config& config, const Draft& draft) {
  if (config.seeds > 1) {
    draft.refuse({"seeds"}, "this is for an experiment; to train again, change `seed`");
  }
  if (config.budget_times != 1) {
    draft.refuse({"budget.times"}, "this is for the arms of an experiment");
  }
}

void check_arms(const std::vector<ArmPlan>& arms, std::string_view where) {
  constexpr std::size_t max_comparisons = 2000;
  if (arms.size() < 2 || arms.size() > max_arms) {
    throw InputError("{}: an experiment has from 2 to {} arms, and this one has {}", where,
                     max_arms, arms.size());
  }
  std::set<std::string> names;
  for (const ArmPlan& arm : arms) {
    if (!names.insert(arm.name).second) {
      throw InputError("{}: two arms are named {}", where, quote(arm.name));
    }
  }
  if (const std::size_t count = compared_arms(arms).size(); count > max_comparisons) {
    throw InputError("{}: {} pass the limit of {}; choose fewer with compare.against", where,
                     counted(count, "comparison"), with_commas(max_comparisons));
  }
}

void check_player(const std::string& name, const Draft& draft, RunKind kind,
                  const PlayerLookup& players) {
  try {
    players.require_player(name);
  } catch (const InputError& error) {
    if (name.find('=') < name.find(':')) {
      draft.refuse(
          {"compare.against"},
          fmt::format("{} is only an option; in a list, a player with several needs quotes",
                      quote(name)));
    }
    draft.refuse({"compare.against"},
                 kind == RunKind::train
                     ? error.what()
                     : fmt::format("there is no arm {}, and as a {}", quote(name), error.what()));
  }
}

/// Keys of a trainer that no arm has are almost surely a `trainer` left out.
void check_trainer_keys_are_used(const Plan& plan, std::span<const Setting> settings) {
  if (contains(settings, "trainer", own_key)) {
    return;
  }
  for (const Setting& setting : settings) {
    const TrainerKind* owner = trainer_that_owns(plain_key(setting));
    const auto has_it = [&](const ArmPlan& arm) { return arm.config.trainer == owner->name; };
    if (owner != nullptr && plain_key(setting) != owner->name && !is_argument(plain_key(setting)) &&
        std::ranges::none_of(plan.arms, has_it)) {
      throw InputError("{}: {} is set, but nothing here trains {}; add `trainer: {}`",
                       setting.where, setting.key, owner->manner, owner->name);
    }
  }
}

/// A stored run can be read without its classes, and any argument then passes.
void check_arguments(const Resolved& resolved) {
  const std::vector<ArmPlan>& arms = resolved.plan.arms;
  for (const Option& option : options_of(arms)) {
    const auto has_it = [&](const ArmPlan& arm) { return !option.write(arm.config).empty(); };
    const auto uses_it = [&](const ArmPlan& arm) {
      return has_it(arm) && why_idle(option, arm.config).empty();
    };
    if (!is_argument(option.key) || std::ranges::any_of(arms, uses_it)) {
      continue;
    }
    auto blamed = std::ranges::find_if(
        arms, [&](const ArmPlan& arm) { return has_it(arm) && users_trainer(arm.config); });
    blamed = blamed == arms.end() ? std::ranges::find_if(arms, has_it) : blamed;
    const auto trainer = users_trainer(blamed->config);
    resolved.drafts[blamed - arms.begin()].refuse(
        {option.key},
        trainer ? fmt::format("{} has no such argument, only {}",
                              bare_name(blamed->config.trainer_name()), listed(trainer->arguments))
                : "this would be an argument of a trainer from Python, and there is none");
  }
}

}  // namespace

void check(const Resolved& resolved, const Outline& outline, const PlayerLookup& players) {
  const auto& [plan, drafts] = resolved;
  std::set<std::string> seen;  // each is read once, however many arms name it
  for (std::size_t i = 0; i < plan.arms.size(); ++i) {
    check_training(plan.arms[i].config, drafts[i]);
    for (const std::string& name : plan.arms[i].config.against) {
      if (players.require_player && !plan.has_rival(name) && seen.insert(name).second) {
        check_player(name, drafts[i], plan.kind, players);
      }
    }
  }
  if (plan.kind == RunKind::train) {
    check_lone_arm(plan.base, drafts.front());
  } else if (plan.base.as_arm) {
    drafts.front().refuse({"as_arm"},
                          "this is for `train`; an experiment names its arms under `arms`");
  } else {
    check_arms(plan.arms, outline.where);
  }
  check_trainer_keys_are_used(plan, outline.settings);
  check_arguments(resolved);
}

}  // namespace c4
