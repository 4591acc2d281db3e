#pragma once

#include <filesystem>

#include "base/json.hpp"
#include "lab/config/config.hpp"

namespace c4 {

/// A study's summary: what its jobs' folders hold now, with verdicts as far as they have got.
Json study_summary(const Plan& study, const std::filesystem::path& folder);

}  // namespace c4
