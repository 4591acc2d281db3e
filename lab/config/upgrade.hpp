#pragma once

#include "lab/config/read.hpp"

namespace c4 {

/// A resolved config of the release 8380665 or earlier, as today's. It had its first budget as the
/// length of each fall, after which the rate stayed low. That is now in `budget.history`. Any other
/// config stays as it is.
ConfigSource upgraded(ConfigSource source);

}  // namespace c4
