#pragma once

#include "lab/tune/tuning.hpp"

namespace c4 {

Json tuning_record(const Search& search, const Tuning& tuning);
/// The trials, what each arm's search cost, and what to do next.
std::string tuning_text(const Search& search, const Tuning& tuning);

}  // namespace c4
