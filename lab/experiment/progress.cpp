#include "lab/experiment/progress.hpp"

#include "base/ranks.hpp"

namespace c4 {

void ProgressReporter::report() {
  const std::optional<double> left = queue_.seconds_left();
  files_.run([&] { write_files(left); });
  if (this_launch().rank == 0) {
    context_.handle(Progress{queue_.share_done(), left, speeds()});
  }
}

void ProgressReporter::after_turn(const JobQueue::Entry& entry) {
  const std::optional<double> left = queue_.seconds_left();
  if (this_launch().rank == 0 && left > 0 && is_news("end")) {
    context_.say(fmt::format("Budget: {}{}. The run ends in about {}, at {}.",
                             plan_.base.budget.describe(),
                             plan_.arms.size() > 1 ? " for each arm" : "", rough_duration(*left),
                             local_time(std::min(*left, 1e11), "%H:%M:%S on %Y-%m-%d")));
  }
  const Arm& arm = entry.job->arm();
  const auto too_short = short_budget_warning(plan_.arms[entry.id.arm], arm.spent());
  for (const auto& [kind, warning] :
       {std::pair("budget", too_short.value_or("")), {"own", arm.warning()}}) {
    if (!warning.empty() && is_news(kind, entry.id.arm)) {
      context_.warn(warning);
    }
  }
}

void ProgressReporter::write_files(std::optional<double> seconds_left) {
  const auto write = [&](const HeldFolder& folder, std::optional<Spent> spent) {
    publisher_.attempt(progress_file_name,
                       [&] { write_progress(folder.path(), {seconds_left, spent}); });
  };
  const auto locked = queue_.lock();
  if (this_launch().rank == 0) {
    write(folder_, std::nullopt);
  }
  for (const JobQueue::Entry& entry : queue_.entries()) {
    if (entry.job) {
      write(entry.job->arm().folder(), entry.job->arm().spent());
    }
  }
}

std::string ProgressReporter::speeds() const {
  constexpr std::size_t most_on_a_line = 3;
  const auto locked = queue_.lock();
  std::vector<std::string> parts;
  for (const JobQueue::Entry& entry : queue_.entries()) {
    const Spent spent = entry.job ? entry.job->arm().spent() : Spent();
    const std::size_t items = entry.job ? entry.job->items_compared() : 0;
    const std::string& name = plan_.arms[entry.id.arm].name;
    if (items > 0) {
      parts.push_back(
          fmt::format("{} comparing: {} games and positions so far", name, with_commas(items)));
    } else if (spent.train_seconds > 0) {
      const double speed = static_cast<double>(spent.games) / spent.train_seconds;
      parts.push_back(fmt::format("{} {} games/s", name, with_commas(std::llround(speed))));
    }
  }
  return parts.size() > most_on_a_line ? "" : fmt::to_string(fmt::join(parts, " | "));
}

bool ProgressReporter::is_news(std::string_view what, std::size_t arm) {
  const auto locked = queue_.lock();
  return said_.emplace(what, arm).second;
}

}  // namespace c4
