#pragma once

#include <filesystem>
#include <string>

#include "base/json.hpp"

namespace c4 {

/// A run's summary, brought up to date: a live run adds its progress since the last save, and one
/// whose process has gone is `interrupted`. Throws InputError if the folder holds no run.
Json read_status(const std::filesystem::path& folder);

/// How it stands and, while it runs, the share of its budget that is used and the time left.
std::string describe_status(const Json& status);

}  // namespace c4
