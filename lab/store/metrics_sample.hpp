#pragma once

#include <filesystem>

#include "base/json.hpp"

namespace c4 {

/// The rows of a run's metrics: all of them, or a few thousand of each event, evenly spaced.
Json sample_metrics(const std::filesystem::path& folder);

}  // namespace c4
