#pragma once

#include <atomic>

namespace c4::cli {

/// From now on, Ctrl-C, SIGTERM, a scheduler's warning and a closed terminal set this flag and
/// leave the process running.
const std::atomic<bool>& stop_on_signals();

/// The same for work that must also outlive the reader of its log.
const std::atomic<bool>& stop_run_on_signals();

/// 128 plus the number of the signal that set the flag.
int stopped_exit_status();

}  // namespace c4::cli
