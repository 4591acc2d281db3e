#include <algorithm>
#include <cmath>

#include "lab/estimate/estimate.hpp"
#include "lab/study/jobs.hpp"

namespace c4 {

Course course_of(const Plan& plan, std::span<const Spent> samples, std::size_t stages) {
  const Config& base = plan.base;
  constexpr double slack = 1e-6;
  Course course;
  double steps = 1;
  double comparisons = std::numeric_limits<double>::infinity();
  double intervals = 0;
  for (const Spent& sample : samples) {
    const auto sampled = static_cast<double>(sample.steps);
    const double own_steps =
        std::max(1.0, std::ceil((sampled / base.budget.share_used(sample)) - slack));
    const Spent& end = course.arms.emplace_back(scaled(sample, own_steps / sampled));
    steps = std::max(steps, own_steps);
    comparisons = std::min(comparisons, base.compare_every.elapsed(end, base.budget));
    intervals = std::max(intervals, base.checkpoint_every.elapsed(end, base.budget));
  }
  course.comparisons =
      std::clamp(std::max(std::round(comparisons), static_cast<double>(stages)), 1.0, steps);
  course.saves = std::min(steps, std::max(course.comparisons, std::ceil(intervals - slack)));
  return course;
}

std::vector<Plan> runs_of_a_seed(const Plan& plan) {
  return plan.is_study()
             ? mapped(jobs_of_seed(plan, 0), [&](Job job) { return job_plan(plan, job); })
             : std::vector{plan};
}

std::size_t stage_count(const Plan& plan) {
  return plan.is_study() ? stage_ends(plan.base).size() : 1;
}

}  // namespace c4
