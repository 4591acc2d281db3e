#pragma once

#include "lab/config/config.hpp"

/// Who is compared with whom.
namespace c4 {

/// Results are for `a`.
struct ArmPair {
  std::string a;
  std::string b;

  auto operator<=>(const ArmPair&) const = default;
};

/// The pairs that `compare.against` names, each once. If it names no arm, all pairs.
std::vector<ArmPair> compared_arms(std::span<const ArmPlan> arms);

/// Each arm with each player that it names and that is no arm.
std::vector<ArmPair> outside_pairs(const Plan& plan);

/// Keeps the comparisons that a study had, and lets a new arm that names no other play those that
/// the others play.
void give_new_arms_opponents(const Plan& before, Plan& after);

}  // namespace c4
