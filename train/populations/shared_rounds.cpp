#include "train/populations/shared_rounds.hpp"

#include <algorithm>

#include "base/clocks.hpp"

namespace c4 {

std::vector<SeriesResult> SharedRounds::play(const Round& round, const Play& play, Times& times) {
  const double start = wall_clock();
  Request own{.round = round};
  std::unique_lock lock(mutex_);
  queue_.push_back(&own);
  changed_.notify_all();
  changed_.wait(lock, [&] { return own.is_done || queue_.front() == &own; });
  if (!own.is_done) {
    lead(own, play, lock);
  }
  times.waited += wall_clock() - start - own.seconds;
  times.cpu_elsewhere += own.cpu_elsewhere;
  if (own.failure) {
    std::rethrow_exception(own.failure);
  }
  return std::move(own.results);
}

std::vector<SharedRounds::Request*> SharedRounds::like(const Request& request) const {
  const auto shape_of = [](const Round& round) {
    const PopulationSettings& own = *round.settings;
    return std::tie(round.seats, own.architecture, own.members, own.series_games, own.shared_series,
                    own.learner, own.device, own.lesson_floats);
  };
  std::vector<Request*> found;
  std::ranges::copy_if(queue_, std::back_inserter(found), [&](const Request* other) {
    return shape_of(other->round) == shape_of(request.round);
  });
  return found;
}

void SharedRounds::lead(const Request& own, const Play& play, std::unique_lock<std::mutex>& lock) {
  // Without this wait, two groups would take turns for good, each arriving while the other plays.
  changed_.wait_for(lock, patience_, [&] { return queue_.size() >= expected_; });
  const std::vector<Request*> batch = like(own);
  lock.unlock();

  const double start = wall_clock();
  const double cpu_start = thread_clock();
  std::exception_ptr failure;
  try {
    std::vector<Entrant> entrants;
    for (const Request* request : batch) {
      append(entrants, request->round.entrants);
    }
    const std::vector<SeriesResult> results = play(entrants);
    auto next = results.begin();
    for (Request* request : batch) {
      const std::ptrdiff_t series = std::ssize(request->round.entrants) / request->round.seats;
      request->results.assign(next, next + series);
      next += series;
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const double seconds = wall_clock() - start;
  const double cpu_seconds = thread_clock() - cpu_start;

  lock.lock();
  expected_ = queue_.size();
  for (Request* request : batch) {
    request->is_done = true;
    request->failure = failure;
    request->seconds = seconds;
    request->cpu_elsewhere = request == &own ? 0 : cpu_seconds;
    std::erase(queue_, request);
  }
  changed_.notify_all();
}

}  // namespace c4
