#pragma once

#include <span>
#include <string>

#include "lab/config/config.hpp"
#include "lab/output/console.hpp"

/// A config names a user's code, and never holds it. So whoever trains must bring that.
namespace c4 {

/// Throws InputError unless each function that the plan names is on loan. Warns if one has changed.
void require_functions(const Plan& plan, Console& console);

/// A run's folder may come from anyone, so it cannot start a program, a script or TorchScript by
/// itself. Throws InputError if the plan has such an opponent that is not among the `named`.
void require_consent(const Plan& stored, std::span<const std::string> named);

}  // namespace c4
