#pragma once

#include "lab/config/draft.hpp"
#include "lab/config/expand.hpp"

/// The third step from a config to a plan: texts become values, and defaults fill in the rest.
namespace c4 {

struct Resolved {
  Plan plan;
  std::vector<Draft> drafts;  ///< for each arm, to say where its keys were set
};

Resolved resolve(const Outline& outline);

/// The last step from a config to a plan. Throws InputError unless its keys agree with each other.
/// The players that a stored config names need not be there any more.
void check(const Resolved& resolved, const Outline& outline, bool is_stored);

}  // namespace c4
