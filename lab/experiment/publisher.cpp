#include "lab/experiment/publisher.hpp"

#include "lab/job/memory.hpp"

namespace c4 {

void Publisher::refresh() {
  if (has_news_) {
    summaries_.run([&] {
      has_news_ = false;
      tell_new_comparison(write_summaries({RunStatus::running}));
    });
  }
  if (is_report_stale_) {
    reports_.run([&] { write_report(); });
  }
}

Ending Publisher::conclude(const RunState& state) {
  Ending ending{write_summaries(state), folder_.name(), write_report()};
  // Last, as the sign that all else is written.
  attempt(progress_file_name, [&] { fs::remove(folder_ / progress_file_name); });
  return ending;
}

std::string Publisher::attempt(const char* name, const std::function<void()>& write) try {
  write();
  return "";
} catch (const std::runtime_error& error) {
  context_.warn(fmt::format("{} is not up to date: {}", name, message_of(error)));
  return message_of(error);
}

Summary Publisher::write_summaries(const RunState& state) {
  Summary summary = read_jobs(plan_, folder_.path(), state);
  for (int number = 0; number < plan_.base.seeds; ++number) {
    SeedState seed = summary.seeds[number];
    const fs::path inner = std::exchange(seed.folder, "");
    if (inner.empty() || seed.arms.empty()) {
      continue;
    }
    for (ArmSummary& arm : seed.arms) {
      arm.model = fs::path(arm.model).lexically_relative(inner);
      arm.checkpoint =
          arm.checkpoint
              ? std::optional(fs::path(*arm.checkpoint).lexically_relative(inner).string())
              : std::nullopt;
    }
    const Plan own = seed_plan(plan_, number);
    const std::string text = renderers_.summary(summary_of(own, {seed}, {seed.status}));
    if (const std::size_t hash = std::hash<std::string>()(text);
        std::exchange(written_[inner], hash) != hash) {
      store_config(own, folder_ / inner);
      replace_file(folder_ / inner / summary_file_name, text);
    }
  }
  if (plan_.kind == RunKind::experiment) {  // a training run's summary is its job's
    replace_file(folder_ / summary_file_name, renderers_.summary(summary));
  }
  return summary;
}

/// Once for each stage that all the arms have ended in all the seeds.
void Publisher::tell_new_comparison(const Summary& summary) {
  double share = 1;
  for (const ArmOverSeeds& arm : summary.arms) {
    share = std::min(share, arm.seeds.size() == summary.seeds.size() ? arm.share : 0);
  }
  for (const Comparison& comparison : summary.comparisons) {
    share = std::min(share, comparison.seeds == summary.seeds.size() ? comparison.share : 0);
  }
  if (share > share_told_.value_or(share) && share < 1) {
    context_.handle(Compared{summary});
  }
  share_told_ = share;
}

/// Returns the error if the disk refused it. A folder in its place is someone's choice.
std::string Publisher::write_report() {
  is_report_stale_ = false;
  const fs::path file = folder_ / report_file_name;
  const std::string error = attempt(report_file_name, [&] {
    replace_file(file, renderers_.report(std::array{folder_.path()}), Flush::to_system);
  });
  release_memory();
  return fs::is_directory(file) ? "" : error;
}

}  // namespace c4
