#include "lab/tune/search.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/store/players.hpp"
#include "lab/tune/ranges.hpp"

namespace c4 {
namespace {

bool is_effort(const Setting& setting) {
  return own_key(setting) == "tune.trials" || own_key(setting) == "tune.seeds";
}

Setting for_arm(const std::string& arm, Setting setting) {
  setting.key = fmt::format("arms.{}.{}", arm, own_key(setting));
  return setting;
}

Setting set_by_tune(const std::string& key, const auto& value) {
  return {.key = key, .values = {fmt::to_string(value)}, .where = "tune"};
}

/// Far above the seeds that people pick, so that a claim is never tested on those it was tuned on.
std::uint64_t tuning_seed(std::uint64_t seed, int round) {
  constexpr std::uint64_t lowest = largest_seed / 10 * 9;
  return lowest + (Rng(seed).stream("tune").stream(round).next() % (largest_seed / 20));
}

}  // namespace

Search::Search(const ConfigSource& source, Context& context)
    : players_(lookup_for(context)),
      code_(context.code),
      is_stored_(source.is_stored),
      tuning_(source.tuning),
      outline_(expand(source, std::max(kind_of(source.settings), kind_of(source.overrides)))),
      untuned_(make_plan(source, outline_.kind, players_)) {
  for (const Setting& setting : outline_.settings) {
    if (plain_key(setting) != own_key(setting)) {
      throw InputError("{}: tune takes no sweep; list these values under `tune` instead",
                       setting.where);
    }
  }
  if (outline_.kind == RunKind::train) {
    outline_.arms = {{.name = untuned_.arms.front().name}};
  }
  read_effort();
  draw_candidates();
  drop_idle_values();
  refuse_vain_overrides(source.overrides);
}

void Search::refuse_vain_overrides(std::span<const Setting> overrides) const {
  for (const Setting& setting : overrides) {
    const auto tunes_it = [&](const ArmOutline& arm) {
      return (!arm_of(setting).empty() && arm_of(setting) != arm.name) ||
             contains(ranges_of(arm), own_key(setting), &Setting::key);
    };
    if (std::ranges::all_of(outline_.arms, tunes_it)) {
      throw InputError("{}: {} is being tuned, so this would do nothing", setting.where,
                       setting.key);
    }
  }
}

void Search::read_effort() {
  for (const Setting& setting : tuning_) {
    try {
      if (is_effort(setting) && !arm_of(setting).empty()) {
        throw InputError("all arms get the same effort, so set this outside `arms`");
      }
      if (setting.key == "tune.trials") {
        trials_ = codecs::whole<int>(2, 128).read(setting);
      } else if (setting.key == "tune.seeds") {
        seeds_ = codecs::whole<int>(1, 100).read(setting);
      } else if (const std::string key = own_key(setting); edit_distance(key, "tune.trials") <= 2) {
        throw InputError("unknown key; the nearest key is \"tune.trials\"");
      } else if (key == "tune") {
        throw InputError(
            "this is a section, and takes ranges such as tune.learner.rate: [0.001, 0.1]");
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}: {}", setting.where, setting.key, error.what());
    }
  }
}

std::vector<Setting> Search::ranges_of(const ArmOutline& arm) const {
  std::vector<Setting> settings = arm.own;
  std::ranges::copy_if(tuning_, std::back_inserter(settings), std::not_fn(is_effort));
  return lists_under("tune", arm.name, settings);
}

void Search::draw_candidates() {
  for (const ArmOutline& arm : outline_.arms) {
    std::vector<Candidate> own(trials_);
    for (const Setting& range : ranges_of(arm)) {
      const std::vector<Setting> values =
          draw_values(range, trials_, Rng(untuned_.base.seed).stream(range.key));
      for (int i = 0; i < trials_; ++i) {
        own[i].arm = arm.name;
        own[i].name = fmt::format("{}-{}", arm.name.substr(0, longest_arm_name - 4), i + 1);
        own[i].values.push_back(values[i]);
      }
    }
    std::ranges::copy_if(own, std::back_inserter(candidates_),
                         [](const Candidate& one) { return !one.values.empty(); });
  }
  if (candidates_.empty()) {
    throw InputError(
        "the config has nothing to tune; add a range, such as tune.learner.rate: [0.001, 0.1]");
  }
  if (candidates_.size() > max_arms) {
    throw InputError("tune.trials: the arms have {} trials in all, and the limit is {}",
                     candidates_.size(), max_arms);
  }
}

/// A shared range is only for the arms in which its key does something.
void Search::drop_idle_values() {
  const Plan plan = plan_of(0, candidates_);
  std::set<std::string> used_keys;
  std::set<std::pair<std::string, std::string>> used_by_arms;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    for (const Setting& value : candidates_[i].values) {
      if (why_idle(option_named(value.key), plan.arms[i].config).empty()) {
        used_keys.insert(value.key);
        used_by_arms.emplace(candidates_[i].arm, value.key);
      }
    }
  }
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    std::erase_if(candidates_[i].values, [&](const Setting& value) {
      const std::string& arm = candidates_[i].arm;
      const bool is_idle = !used_by_arms.contains({arm, value.key});
      if (is_idle &&
          (!used_keys.contains(value.key) ||
           contains(tuning_, fmt::format("arms.{}.tune.{}", arm, value.key), &Setting::key))) {
        throw InputError("{}: {} cannot be tuned: it {}", value.where, value.key,
                         why_idle(option_named(value.key), plan.arms[i].config));
      }
      return is_idle;
    });
  }
  std::erase_if(candidates_, [](const Candidate& one) { return one.values.empty(); });
}

Plan Search::plan_of(int round, std::span<const Candidate> candidates) const {
  ConfigSource source{
      .settings = outline_.shared, .is_stored = is_stored_ || round > 0, .code = code_};
  std::vector<Setting>& settings = source.settings;
  append(settings, std::array{set_by_tune("seed", tuning_seed(untuned_.base.seed, round)),
                              set_by_tune("seeds", seeds_), set_by_tune("checkpoint.keep", 1),
                              set_by_tune("compare.every", "never"),
                              set_by_tune("compare.against", candidates.front().name)});
  // Two arms on the plain budget would be no study, and fail together.
  const double split = candidates.size() == 2 ? 2 : 1;
  Config larger;
  larger.budget = untuned_.base.budget.times(split);
  for (const char* key : {"budget.time", "budget.cpu", "budget.games"}) {
    settings.push_back(set_by_tune(key, option_named(key).write(larger)));
  }
  for (const auto& [arm, name, values] : candidates) {
    const auto outline = std::ranges::find(outline_.arms, arm, &ArmOutline::name);
    const Config& config = untuned_.arms[outline - outline_.arms.begin()].config;
    std::vector<Setting> own = outline->own;
    std::erase_if(own, [](const Setting& setting) {
      return own_key(setting) == "seed" || own_key(setting) == "compare.against";
    });
    own.push_back(set_by_tune("trainer", config.trainer_name()));
    own.push_back(set_by_tune("budget.times", config.budget_times * budget_share(round) / split));
    append(own, values);
    append(settings, mapped(own, [&](const Setting& setting) { return for_arm(name, setting); }));
  }
  return make_plan(source, RunKind::experiment, players_);
}

/// The arms keep their order, which says who is compared with whom.
std::string Search::yaml_with(std::span<const Setting> more) const {
  std::vector all{set_by_tune("name", untuned_.base.name)};
  append(all, outline_.settings);
  append(all, more);
  std::vector<Setting> ordered;
  const auto take_those_of = [&](const std::string& arm) {
    const std::size_t before = ordered.size();
    std::ranges::copy_if(all, std::back_inserter(ordered), [&](const Setting& setting) {
      return arm_of(setting) == arm && !own_key(setting).empty();
    });
    return ordered.size() > before;
  };
  take_those_of("");
  for (const ArmOutline& arm : outline_.arms) {
    if (outline_.kind == RunKind::experiment && !take_those_of(arm.name)) {
      ordered.push_back({.key = "arms." + arm.name});
    }
  }
  return settings_yaml(ordered);
}

std::string Search::yaml() const { return yaml_with(tuning_); }

std::string Search::tuned_yaml(std::span<const Candidate> winners) const {
  std::vector<Setting> values;
  for (const Candidate& winner : winners) {
    for (const Setting& value : winner.values) {
      values.push_back(outline_.kind == RunKind::train ? value : for_arm(winner.arm, value));
    }
  }
  return yaml_with(values);
}

}  // namespace c4
