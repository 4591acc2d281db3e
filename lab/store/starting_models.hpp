#pragma once

#include "base/files.hpp"
#include "lab/config/config.hpp"

/// The models that `network.from` names. A run keeps copies, since those may change or go.
namespace c4 {

/// Sets the config's model: the copy in a run's folder if there is one, and else the player's.
/// Throws InputError if there is neither.
void read_starting_model(Config& config, const fs::path& folder = {});

/// The same for each arm of a stored plan, whose choice of devices may then change.
void read_starting_models(Plan& plan, const fs::path& folder);

void keep_starting_models(const Plan& plan, const fs::path& folder);

}  // namespace c4
