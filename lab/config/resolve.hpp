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

}  // namespace c4
