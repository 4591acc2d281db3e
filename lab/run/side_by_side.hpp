#pragma once

#include <cstddef>
#include <functional>

namespace c4 {

/// Calls `step` for each job until it returns false, with `lanes` jobs going at once. Meanwhile the
/// calling thread calls `tick` several times a second. If anything throws, all stop after their
/// current step.
void step_side_by_side(std::size_t jobs, int lanes,
                       const std::function<bool(std::size_t job)>& step,
                       const std::function<void()>& tick);

}  // namespace c4
