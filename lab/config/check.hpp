#pragma once

#include "lab/config/resolve.hpp"

namespace c4 {

/// The last step from a config to a plan. Throws InputError unless its keys agree with each other.
/// The players that a stored config names need not be there any more.
void check(const Resolved& resolved, const Outline& outline, bool is_stored);

}  // namespace c4
