#pragma once

#include "base/files.hpp"
#include "base/json.hpp"

namespace c4 {

/// The rows of a run's metrics: all of them, or up to `most` of each event, evenly spaced.
Json sample_metrics(const fs::path& folder, std::size_t most);

}  // namespace c4
