#include "lab/experiment/job_queue.hpp"

namespace c4 {
namespace {

Spent spent_by(const JobQueue::Entry& entry) {
  return entry.job ? entry.job->arm().spent() : entry.spent;
}

double share_of(const JobQueue::Entry& entry) {
  return entry.is_over ? 1 : std::min(1.0, entry.budget.share_used(spent_by(entry)));
}

}  // namespace

int JobQueue::stage_of(const Entry& entry) const {
  return entry.is_over ? INT_MAX : static_cast<int>(stage_.elapsed(spent_by(entry), entry.budget));
}

JobQueue::Entry* JobQueue::take(bool may_open) {
  const auto locked = lock();
  const bool has_room =
      may_open && std::ranges::count_if(entries_, &Entry::is_open) < schedule_.open;
  const auto urgency = [&](const Entry& entry) {
    return entry.is_open ? std::tuple(stage_of(entry), entry.id.seed, share_of(entry))
                         : std::tuple(stage_of(entry), -1, 0.0);
  };
  Entry* first = nullptr;
  for (Entry& entry : entries_) {
    if (!entry.is_in_hand && !entry.is_over && (entry.is_open || has_room) &&
        (first == nullptr || urgency(entry) < urgency(*first))) {
      first = &entry;
    }
  }
  if (first != nullptr) {
    first->is_open = first->is_in_hand = true;
  }
  return first;
}

bool JobQueue::must_yield(const Entry& entry) const {
  const auto locked = lock();
  return std::ranges::any_of(entries_, [&](const Entry& other) {
    return !other.is_open && stage_of(other) < stage_of(entry);
  });
}

bool JobQueue::is_last_of_its_seed(const Entry& entry) const {
  const auto locked = lock();
  return std::ranges::none_of(entries_, [&](const Entry& other) {
    return other.id.seed == entry.id.seed && stage_of(other) < stage_of(entry);
  });
}

double JobQueue::share_done() const {
  const auto locked = lock();
  double sum = 0;
  for (const Entry& entry : entries_) {
    sum += share_of(entry);
  }
  return entries_.empty() ? 1 : sum / static_cast<double>(entries_.size());
}

std::optional<double> JobQueue::seconds_left() const {
  const auto locked = lock();
  std::map<std::size_t, double> whole_by_arm;  // the seconds that its whole budget takes
  for (const Entry& entry : entries_) {
    if (const Spent spent = spent_by(entry); spent.train_seconds > 0) {
      whole_by_arm.try_emplace(entry.id.arm, spent.train_seconds / entry.budget.share_used(spent));
    }
  }
  double longest = 0;
  double sum = 0;
  for (const Entry& entry : entries_) {
    const auto& [time, cpu, games] = entry.budget;
    const bool is_measured = whole_by_arm.contains(entry.id.arm);
    if (!is_measured && games && !entry.is_over) {
      return std::nullopt;
    }
    const double whole =
        is_measured ? whole_by_arm[entry.id.arm]
                    : std::min(time.value_or(longest_duration), cpu.value_or(longest_duration));
    longest = std::max(longest, whole * (1 - share_of(entry)));
    sum += whole * (1 - share_of(entry));
  }
  return std::max(longest, sum / schedule_.at_once);
}

}  // namespace c4
