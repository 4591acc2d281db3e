#include "lab/config/arm_pairs.hpp"

namespace c4 {
namespace {

bool names_an_arm(const ArmPlan& arm, std::span<const ArmPlan> arms) {
  return std::ranges::any_of(arm.config.against,
                             [&](const std::string& name) { return has_arm(arms, name); });
}

bool do_all_pairs_play(std::span<const ArmPlan> arms) {
  return std::ranges::none_of(arms, [&](const ArmPlan& arm) { return names_an_arm(arm, arms); });
}

}  // namespace

void give_new_arms_opponents(const Plan& before, Plan& after) {
  if (after.arms.size() <= before.arms.size() || do_all_pairs_play(after.arms)) {
    return;
  }
  const auto add = [](ArmPlan& arm, const std::string& name) {
    if (!contains(arm.config.against, name)) {
      arm.config.against.push_back(name);
    }
  };
  const std::vector<ArmPair> pairs = compared_arms(before.arms);
  const bool was_all_pairs = do_all_pairs_play(before.arms);
  for (ArmPlan& arm : after.arms) {
    const bool needs_some = !has_arm(before.arms, arm.name) && !names_an_arm(arm, after.arms);
    for (const auto& [a, b] : pairs) {
      if (needs_some || (was_all_pairs && arm.name == a)) {
        add(arm, b);
      }
    }
  }
}

std::vector<ArmPair> compared_arms(std::span<const ArmPlan> arms) {
  const auto names = [&](std::size_t a, std::size_t b) {
    return contains(arms[a].config.against, arms[b].name);
  };
  const bool is_all_pairs = do_all_pairs_play(arms);
  std::vector<ArmPair> pairs;
  for (std::size_t a = 0; a < arms.size(); ++a) {
    for (std::size_t b = 0; b < arms.size(); ++b) {
      if (b < a ? is_all_pairs || names(a, b) : names(a, b) && !names(b, a)) {
        pairs.push_back({.a = arms[a].name, .b = arms[b].name});
      }
    }
  }
  return pairs;
}

std::vector<ArmPair> outside_pairs(const Plan& plan) {
  std::vector<ArmPair> pairs;
  for (const auto& [arm, config] : plan.arms) {
    for (const std::string& name : config.against) {
      if (!plan.has_rival(name)) {
        pairs.push_back({.a = arm, .b = name});
      }
    }
  }
  return pairs;
}

}  // namespace c4
