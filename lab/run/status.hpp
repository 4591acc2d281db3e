#pragma once

#include "base/files.hpp"
#include "lab/run/results.hpp"

namespace c4 {

/// A run's summary, brought up to date: a live run adds its progress since the last save, and one
/// whose process has gone is `interrupted`. Throws InputError if the folder holds no run.
Summary read_status(const fs::path& folder);

}  // namespace c4
