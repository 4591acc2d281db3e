#pragma once

#include <string>

namespace c4 {

/// The key that someone most likely meant: by its spelling, in another section, or under the name
/// that other libraries give it.
std::string nearest_key(const std::string& unknown);

}  // namespace c4
