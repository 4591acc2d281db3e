#pragma once

#include <functional>
#include <string>

#include "base/files.hpp"
#include "lab/config/config.hpp"
#include "lab/context.hpp"

/// A config names a user's code, and never holds it. So whoever trains must bring that.
namespace c4 {

/// The plan, whose starting models have been read, with each function under the name and digest
/// that it has now. Throws InputError if one is missing.
Plan with_user_code(Plan plan, const Context& context);

/// Throws InputError for a function, given by its key, that no arm of the run has.
void require_own_functions(const Plan& run, std::span<const Setting> functions);

/// Throws InputError if a function gives other answers than it gave in the run.
void require_same_functions(const Plan& run, const Plan& now);

/// Throws InputError unless each user's network has the tensors of the models in the run's folder.
void require_same_networks(const Plan& plan, const fs::path& folder);

/// A config or a run's folder may come from anyone, so it cannot start code by itself. Throws
/// InputError for an opponent that is code, and is not trusted.
void require_trust(const Plan& plan, Context& context);

}  // namespace c4
