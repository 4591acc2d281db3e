#pragma once

#include "lab/run/results.hpp"

/// What a comparison found, in words.
namespace c4 {

std::vector<std::string> findings_of(const Comparison& comparison);
/// The name of the stronger arm, or `inconclusive`.
std::string verdict_of(const Comparison& comparison);
std::string headline_of(const Comparison& comparison);

}  // namespace c4
