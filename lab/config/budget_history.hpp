#pragma once

#include "lab/config/config.hpp"
#include "lab/config/read.hpp"

/// A run notes each budget that it has had. Its arms and seeds, however late they are added, take
/// their learning rates from that one list, and so all get the same rates.
namespace c4 {

/// Adds the present budget, if a rate follows it. A new run on another budget forgets the rest.
void note_budget(Plan& plan, bool is_stored);

/// Up to the release 8380665, a resolved config had its first budget as the length of each fall.
/// The rate stayed low after it. This moves that to `budget.history`, and leaves any other config
/// as it is.
ConfigSource with_budget_history(ConfigSource source);

}  // namespace c4
