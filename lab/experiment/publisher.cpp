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
  for (const SeedState& seed : summary.seeds) {
    const auto news =
        std::tuple(seed.status, seed.matches.size(), mapped(seed.arms, &ArmSummary::share_used));
    if (!seed.folder.empty() && !seed.arms.empty() &&
        std::exchange(written_[seed.folder], news) != news) {
      const Plan own = seed_plan(plan_, static_cast<int>(&seed - summary.seeds.data()));
      const fs::path place = folder_ / seed.folder;
      store_config(own, place);
      replace_file(place / summary_file_name,
                   renderers_.summary(read_jobs(own, place, {seed.status})));
    }
  }
  if (plan_.kind == RunKind::experiment) {  // a training run's summary is its job's
    replace_file(folder_ / summary_file_name, renderers_.summary(summary));
  }
  return summary;
}

double share_compared(const Summary& summary) {
  double share = 1;
  for (const ArmOverSeeds& arm : summary.arms) {
    share = std::min(share, arm.seeds.size() == summary.seeds.size() ? arm.share : 0);
  }
  for (const Comparison& comparison : summary.comparisons) {
    share = std::min(share, comparison.seeds == summary.seeds.size() ? comparison.share : 0);
  }
  return share;
}

/// Once for each stage that all the arms have ended in all the seeds.
void Publisher::tell_new_comparison(const Summary& summary) {
  const double share = share_compared(summary);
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
