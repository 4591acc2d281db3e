#pragma once

#include "base/keys/codecs.hpp"
#include "engine/random.hpp"

namespace c4 {

/// A value for each of so many trials, from a setting such as `learner.rate: [0.001, 0.1]`. Two
/// values of a numeric key are the ends of a range, and any other list is of choices. The values
/// cover it evenly, in random order. Throws InputError for a bad range.
std::vector<Setting> draw_values(const Setting& range, int trials, Rng rng);

}  // namespace c4
