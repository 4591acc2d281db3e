#include "lab/experiment/job_queue.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// Jobs of one seed with a budget of 1,000 games, in four stages.
JobQueue queue_of(const Schedule& schedule, const std::vector<Spent>& spent) {
  std::vector<JobQueue::Entry> entries;
  entries.reserve(spent.size());
  for (const Spent& each : spent) {
    entries.push_back({{0, entries.size()}, {.games = 1000}, each});
  }
  return {schedule, {Interval::Unit::percent, 25}, std::move(entries)};
}

TEST(JobQueue, TheTimeLeftFollowsTheSlowerArmAndTheThreads) {
  const std::vector arms{Spent{.games = 500, .train_seconds = 10},
                         Spent{.games = 250, .train_seconds = 10}};
  EXPECT_EQ(queue_of({.at_once = 2}, arms).seconds_left(), 30);
  EXPECT_EQ(queue_of({.at_once = 1}, arms).seconds_left(), 40);
  EXPECT_EQ(queue_of({}, {Spent()}).seconds_left(), std::nullopt);
}

RC_GTEST_PROP(JobQueue, NoJobGetsAStageAheadAndOpenOnesKeepPace, ()) {
  const int jobs = *rc::gen::inRange(1, 9);
  const int open = *rc::gen::inRange(1, 9);
  JobQueue queue = queue_of({.open = open}, std::vector<Spent>(jobs));
  while (JobQueue::Entry* entry = queue.take(true)) {
    RC_ASSERT(std::ranges::count_if(queue.entries(), &JobQueue::Entry::is_open) <= open);
    for (const JobQueue::Entry& other : queue.entries()) {
      RC_ASSERT(queue.stage_of(other) >= queue.stage_of(*entry));
      RC_ASSERT(open < jobs || other.spent.games >= entry->spent.games);
    }
    entry->spent.games += *rc::gen::inRange(1, 200);
    entry->is_over = entry->spent.games >= 1000;
    entry->is_open = !entry->is_over && !queue.must_yield(*entry);
    entry->is_in_hand = false;
  }
  RC_ASSERT(queue.share_done() == 1);
}

}  // namespace
}  // namespace c4
