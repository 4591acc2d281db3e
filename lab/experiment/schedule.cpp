#include "lab/experiment/schedule.hpp"

#include "lab/job/memory.hpp"
#include "lab/job/placement.hpp"

namespace c4 {

Schedule schedule_of(const Plan& plan, int jobs) {
  constexpr int most_open_arms = 16;
  constexpr int most_open_on_a_card = 2;
  const int threads = threads_or_all_cores(plan.base.threads);
  const auto that_fit = [&](int wanted) {
    int count = std::min(wanted, jobs);
    while (count > 1 && memory_needed(plan, count) > memory_available()) {
      count -= 1 + (count / 8);
    }
    return count;
  };
  if (const int most = that_fit(seeds_in_a_batch(plan)); most > 1) {
    const int groups = (plan.base.seeds + most - 1) / most;
    const int seeds = (plan.base.seeds + groups - 1) / groups;
    const int each = std::max(1, threads / seeds);
    return {seeds, seeds, each, each, true};
  }
  // Side by side on one GPU, each job would be charged for the others' kernels.
  std::map<int, int> jobs_by_gpu;
  bool share_a_gpu = false;
  int useful = threads;
  for (const auto& [name, config] : plan.arms) {
    if (const std::optional<int> gpu = place(config).device.gpu) {
      share_a_gpu |= (jobs_by_gpu[*gpu] += plan.base.seeds) > 1;
    } else if (plan.kind == RunKind::experiment && plan.base.budget.time) {
      useful = std::min(useful, useful_threads(config));
    }
  }
  const int at_once = that_fit(share_a_gpu ? 1 : threads);
  const int arms =
      std::min<int>(plan.arms.size(), share_a_gpu ? most_open_on_a_card : most_open_arms);
  return {at_once, std::max(at_once, that_fit(arms)), threads / at_once,
          std::min(useful, threads / at_once)};
}

}  // namespace c4
