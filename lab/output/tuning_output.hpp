#pragma once

#include "lab/tune/tuning.hpp"

namespace c4 {

Json tuning_record(const Tuning& tuning);
/// The trials, what each arm's search cost, and what to do next.
std::string tuning_text(const Tuning& tuning, const Context& context);

}  // namespace c4
