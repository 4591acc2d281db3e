#include "lab/study/job_queue.hpp"

#include <algorithm>

namespace c4 {

void JobQueue::add(Job job, std::size_t stage, double weight, double share_done) {
  entries_.push_back({.next = {.number = entries_.size(), .job = job, .stage = stage},
                      .weight = weight,
                      .share_done = share_done});
  weight_ += weight;
}

std::optional<JobQueue::Turn> JobQueue::take() {
  const std::scoped_lock lock(mutex_);
  Entry* first = nullptr;
  for (Entry& entry : entries_) {
    if (!entry.is_in_hand && !entry.is_over &&
        (first == nullptr || entry.next.stage < first->next.stage)) {
      first = &entry;
    }
  }
  if (first == nullptr) {
    return std::nullopt;
  }
  first->is_in_hand = true;
  return first->next;
}

bool JobQueue::put_back(const Turn& turn, std::optional<std::size_t> next_stage) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[turn.number];
  entry.is_in_hand = false;
  entry.is_over = !next_stage;
  entry.next.stage = next_stage.value_or(turn.stage);
  entry.next.is_first = false;
  return std::ranges::none_of(entries_, [&](const Entry& other) {
    return other.next.job.seed == turn.job.seed && !other.is_over && other.next.stage <= turn.stage;
  });
}

void JobQueue::note_progress(const Turn& turn, double share_done) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[turn.number];
  weight_trained_ += entry.weight * std::max(0.0, share_done - entry.share_done);
  entry.share_done = share_done;
}

double JobQueue::weight_left() const {
  const std::scoped_lock lock(mutex_);
  double left = 0;
  for (const Entry& entry : entries_) {
    left += entry.is_over ? 0 : entry.weight * (1 - entry.share_done);
  }
  return left;
}

double JobQueue::share_done() const { return weight_ > 0 ? 1 - (weight_left() / weight_) : 1; }

std::optional<double> JobQueue::seconds_left() const {
  const std::scoped_lock lock(mutex_);
  return weight_trained_ > 0
             ? std::optional(weight_left() * (wall_clock() - start_) / weight_trained_)
             : std::nullopt;
}

}  // namespace c4
