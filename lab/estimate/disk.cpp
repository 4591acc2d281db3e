#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr double report_bytes = 4.9e6;
constexpr double match_bytes = 700;

double model_bytes(const Config& config) {
  constexpr double header = 800;
  return header + (sizeof(float) * static_cast<double>(config.architecture().parameter_count()));
}

/// All but its checkpoints.
double arm_file_bytes(const Config& config, const Spent& end, double comparisons) {
  constexpr double small_files = 7000;
  constexpr double step_row = 180;
  constexpr double cycle_row = 430;
  constexpr double diagnosis_row = 2500;
  constexpr double with_tensorboard = 1.7;
  constexpr double record_of_a_member = 1400;
  const auto steps = static_cast<double>(end.steps);
  const int cycle = config.workload().steps_in_a_cycle;
  const double cycles = cycle > 0 ? std::floor(steps / cycle) : 0;
  const double milestones = count_kept(comparisons);
  const double metrics =
      (step_row * count_kept(steps)) + (cycle_row * count_kept(cycles)) +
      ((diagnosis_row + (match_bytes * static_cast<double>(config.against.size()))) * milestones);
  return small_files + (with_tensorboard * metrics) + ((milestones + 1) * model_bytes(config)) +
         (cycles > 0 ? model_bytes(config) + (record_of_a_member * config.members()) : 0);
}

double bytes_in(const fs::path& folder) {
  double bytes = 0;
  std::error_code closed;
  for (fs::recursive_directory_iterator file(folder, closed), end; file != end;
       file.increment(closed)) {
    std::error_code no_file;
    const std::uintmax_t size = file->file_size(no_file);
    bytes += no_file ? 0 : static_cast<double>(size);
  }
  return bytes;
}

}  // namespace

Forecast forecast_of(const Config& job, const Spent& sample, double stages) {
  constexpr double slack = 1e-6;
  const auto sampled = static_cast<double>(sample.steps);
  const double steps = std::max(1.0, std::ceil((sampled / job.budget.share_used(sample)) - slack));
  const Spent end = scaled(sample, steps / sampled);
  const double comparisons = std::clamp(std::round(job.compare_every.elapsed(end, job.budget)),
                                        std::min(stages, steps), steps);
  const double intervals = std::ceil(job.checkpoint_every.elapsed(end, job.budget) - slack);
  return {end, comparisons, std::clamp(intervals, comparisons, steps)};
}

double stage_count(const Plan& plan) {
  return plan.base.seeds > 1 ? std::ceil(99.9 / stage_length(plan.base).amount) : 1;
}

double checkpoint_bytes(const Config& job, const Forecast& forecast) {
  constexpr double state = 8000;
  constexpr double replay_position = 60;
  // Weights and two moments for each member, and the earlier champions.
  return state +
         (model_bytes(job) * ((3 * job.saved_networks()) + (job.trainer_kind().cycle ? 2 : 1))) +
         (replay_position * std::min(static_cast<double>(forecast.spent.moves),
                                     job.footprint().kept_positions * job.members()));
}

DiskUse disk_use(const Plan& plan, std::span<const Forecast> forecasts) {
  const double kept = plan.base.checkpoints_kept;
  const double stages = stage_count(plan);
  double files = 3 * match_bytes * count_kept(forecasts.front().comparisons) *
                 static_cast<double>(compared_arms(plan.arms).size());
  double at_the_end = 0;
  double on_the_way = 0;
  double largest = 0;
  for (std::size_t arm = 0; const Forecast& forecast : forecasts) {
    const Config job = job_config(plan, {0, arm++});
    const double checkpoint = checkpoint_bytes(job, forecast);
    files += arm_file_bytes(job, forecast.spent, forecast.comparisons);
    // A study's job keeps one once it has finished, and all until then.
    at_the_end += checkpoint * (plan.is_study() ? 1 : std::min(kept, forecast.saves));
    on_the_way += checkpoint * std::min(kept, forecast.saves * (stages > 1 ? 1 - (1 / stages) : 1));
    largest = std::max(largest, checkpoint);
  }
  const double seeds = plan.base.seeds;
  const double bytes = report_bytes + (seeds * (files + at_the_end));
  // A new file is written before the old one goes.
  const double drafts = std::max(report_bytes, largest * (plan.is_study() ? kept : 1));
  return {.bytes = bytes,
          .peak_bytes = bytes + (seeds * std::max(0.0, on_the_way - at_the_end)) + drafts};
}

DiskUse rough_disk_use(const Plan& plan) {
  constexpr double games_a_second = 20'000;
  constexpr std::uint64_t moves_a_game = 25;
  std::vector<Forecast> forecasts;
  for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
    const Config job = job_config(plan, {0, arm});
    const auto games = std::uint64_t{1} * job.series_games * job.workload().series;
    const double seconds = static_cast<double>(games) / games_a_second;
    forecasts.push_back(
        forecast_of(job, {1, games, games * moves_a_game, 0, seconds, seconds}, stage_count(plan)));
  }
  return disk_use(plan, forecasts);
}

void check_disk(const DiskUse& use, const fs::path& folder, Context& context) {
  std::error_code unknown;
  fs::path place = fs::absolute(folder, unknown);
  while (!fs::exists(place, unknown) && place.has_relative_path()) {
    place = place.parent_path();
  }
  const auto available = static_cast<double>(fs::space(place, unknown).available);
  const double needed =
      use.peak_bytes - (use.peak_bytes > available && is_run(folder) ? bytes_in(folder) : 0);
  if (needed > available) {
    context.warn(fmt::format(
        "this run will write up to about {}, but the disk of {} has only {} free, and a full disk "
        "stops it. Make room, or lower checkpoint.keep or the number of comparisons.",
        rough_size(needed), folder.string(), rough_size(available)));
  }
}

}  // namespace c4
