#pragma once

#include "base/files.hpp"
#include "lab/config/config.hpp"
#include "lab/context.hpp"

/// The models that `network.from` names. A run keeps copies, since those may change or go.
namespace c4 {

/// Gives each arm of a stored plan the copy in the run's folder, or else the player's model. Throws
/// InputError if there is neither. The choice of devices may then change.
void read_starting_models(Plan& plan, const fs::path& folder, Context& context);

void keep_starting_models(const Plan& plan, const fs::path& folder);

}  // namespace c4
