#pragma once

#include <string>

#include "base/files.hpp"
#include "base/json.hpp"
#include "lab/run/summary.hpp"

/// What the report's script draws. web/report/data.ts has the same as types.
namespace c4 {

/// Of one run or study, given its status.
Json plot_data(const fs::path& folder, const Summary& status, const std::string& name);

/// The levels that plots mark, whatever the run.
Json landmarks();

}  // namespace c4
