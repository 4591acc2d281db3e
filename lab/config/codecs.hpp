#pragma once

#include "base/keys/codecs.hpp"
#include "lab/config/budget.hpp"

/// The kinds of value that only the lab's own keys take.
namespace c4::codecs {

Codec<Interval> interval();

Codec<int> match_games();

Codec<std::vector<std::string>> opponent_names();
Codec<std::string> device();
Codec<std::string> free_text();

}  // namespace c4::codecs
