#pragma once

#include <string>

#include "base/json.hpp"

namespace c4 {

/// A summary for people.
std::string summary_text(const Json& summary);

}  // namespace c4
