#pragma once

#include "lab/run/run.hpp"

/// All that one `train`, `experiment` or `resume` does: its jobs, on its ranks.
namespace c4 {

/// For rank 0, or a process on its own.
Ending lead_launch(RunStart start, Console& console, const std::atomic<bool>& stop);

/// For rank 0, if there turns out to be nothing to do.
void call_off_launch();

/// For every other rank. It gets its orders from rank 0.
void join_launch(Console& console, const std::atomic<bool>& stop);

}  // namespace c4
