#pragma once

#include "lab/experiment/runner.hpp"

namespace c4 {

/// The contents of summary.json.
Json record(const Summary& summary, int first_column = 1);
Json record(const Comparison& comparison);

/// Each line that a run's jobs and seeds have logged, with its `arm` and a study's `seed`.
Json metric_rows(const fs::path& folder, int first_column);

/// What a run writes its summaries and its report with.
Renderers renderers();

}  // namespace c4
