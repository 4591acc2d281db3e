#pragma once

#include "lab/run/summary.hpp"

namespace c4 {

/// What the latest comparison found, a sentence each.
std::vector<std::string> findings_of(const Summary& summary);
/// The name of the strongest arm, or `inconclusive`.
std::string verdict_of(const Summary& summary);
std::string headline_of(const Summary& summary);

}  // namespace c4
