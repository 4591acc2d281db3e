#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"

namespace c4 {
namespace {

Draft draft_of(const ArmOutline& arm, const Draft& base) {
  Draft draft = arm.is_added ? base.without_defaults() : base;
  for (const Setting& setting : arm.own) {
    draft.apply(setting);
  }
  for (const Setting& setting : arm.swept) {
    draft.apply(setting);
    if (option_named(setting.key).is_run_wide) {
      draft.refuse({setting.key}, "all arms share this key, so it cannot be swept");
    }
  }
  return draft;
}

/// A family's name stands for those of its variants that agree with this arm in each key that both
/// sweep. A name that is no arm's is left for a player.
std::vector<std::string> opponents_of(std::size_t own, std::span<const ArmOutline> outlines,
                                      const Resolved& resolved) {
  const std::vector<ArmPlan>& arms = resolved.plan.arms;
  const auto agrees = [&](std::size_t other) {
    return std::ranges::all_of(outlines[own].swept, [&](const Setting& swept) {
      const Option& option = option_named(swept.key);
      return !contains(outlines[other].swept, swept.key, &Setting::key) ||
             option.write(resolved.drafts[own].config()) ==
                 option.write(resolved.drafts[other].config());
    });
  };
  std::vector<std::string> names;
  for (const std::string& name : arms[own].config.against) {
    if (!has_arm(arms, name) && !contains(outlines, name, &ArmOutline::family)) {
      names.push_back(name);
    }
    for (std::size_t other = 0; other < arms.size(); ++other) {
      if (other != own &&
          (arms[other].name == name || (outlines[other].family == name && agrees(other)))) {
        names.push_back(arms[other].name);
      }
    }
  }
  return names;
}

void resolve_opponents(Resolved& resolved, std::span<const ArmOutline> outlines) {
  std::vector<ArmPlan>& arms = resolved.plan.arms;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    std::vector<std::string> names = opponents_of(i, outlines, resolved);
    if (names.empty() && !arms[i].config.against.empty() &&
        contains(outlines[i].own, "compare.against", own_key)) {
      resolved.drafts[i].refuse({"compare.against"}, "this names no other arm");
    }
    // Two arms meet in any case.
    std::erase_if(names,
                  [&](const std::string& name) { return arms.size() == 2 && has_arm(arms, name); });
    arms[i].config.against = std::move(names);
  }
  // Only what all the arms have is shared.
  const std::vector<std::string>& first = arms.front().config.against;
  const bool is_shared =
      std::ranges::all_of(arms, [&](const ArmPlan& arm) { return arm.config.against == first; });
  resolved.plan.base.against = is_shared ? first : std::vector<std::string>();
}

}  // namespace

Resolved resolve(const Outline& outline) {
  Draft base;
  for (const Setting& setting : outline.shared) {
    base.apply(setting);
  }
  base.settle_schedule();
  if (outline.kind == RunKind::train) {
    return {.plan = training_plan(base.completed()), .drafts = {base}};
  }

  Resolved resolved{.plan = {.kind = outline.kind, .base = base.completed()}};
  for (const ArmOutline& arm : outline.arms) {
    const Draft& draft = resolved.drafts.emplace_back(draft_of(arm, base));
    resolved.plan.arms.push_back({.name = arm.name, .config = draft.completed()});
  }
  resolve_opponents(resolved, outline.arms);
  return resolved;
}

}  // namespace c4
