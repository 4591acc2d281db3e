#include "lab/experiment/runner.hpp"

#include <future>

#include "base/outside_clock.hpp"
#include "base/ranks.hpp"
#include "lab/experiment/failures.hpp"
#include "lab/experiment/progress.hpp"
#include "lab/store/upgrade.hpp"

namespace c4 {
namespace {

using namespace std::chrono_literals;
using Entry = JobQueue::Entry;

std::vector<Entry> jobs_left(const Plan& plan, const fs::path& folder, const Team& team,
                             const Schedule& schedule) {
  std::vector<Entry> left;
  for (const JobId id : team.jobs) {
    if (!plan.is_study() || !is_done(plan, folder, id)) {
      left.push_back({id, plan.arms[id.arm].config.own_budget(), read_job(plan, folder, id).spent});
    }
  }
  std::ranges::stable_sort(
      left, {}, [&](const Entry& entry) { return schedule.shares_batches ? entry.id.arm : 0; });
  return left;
}

class Runner {
 public:
  Runner(const Plan& plan, const HeldFolder& folder, std::span<const Team> teams,
         const Renderers& renderers, Context& context)
      : plan_(plan), folder_(folder), teams_(teams), renderers_(renderers), context_(context) {}

  Ending run() {
    try {
      // So that whoever finds the summary of a small run finds its arms' models too.
      for (int i = 0; !plan_.is_study() && i < schedule_.open; ++i) {
        open(queue_.entries()[i]);
      }
      if (is_first_rank_) {
        publisher_.refresh();
      }
      work_and_watch();
      play_matches(std::nullopt, threads_or_all_cores(plan_.base.threads));
    } catch (const std::exception& error) {
      failures_.end_the_run();
      for (Entry& entry : queue_.entries()) {
        give_up(entry, message_of(error));
      }
    }
    if (!is_first_rank_) {
      ranks().send(0, json_text({{"failed_jobs", failures_.failed_jobs()},
                                 {"is_stopped", context_.stop.load()}}));
      return {};
    }
    const auto [state, cause] = failures_.outcome();
    Ending ending = publisher_.conclude(state);
    ending.cause =
        failures_.has_any() || ending.summary.status == RunStatus::failed ? cause : nullptr;
    return ending;
  }

 private:
  /// The jobs train on other threads, while this one tells their progress.
  void work_and_watch() {
    std::vector<std::future<void>> tasks(schedule_.at_once);
    std::ranges::generate(tasks,
                          [&] { return std::async(std::launch::async, [&] { take_turns(); }); });
    for (int leader = 1; is_first_rank_ && leader < std::ssize(teams_); ++leader) {
      tasks.push_back(std::async(std::launch::async, [this, leader] { hear_from(leader); }));
    }
    for (const std::future<void>& task : tasks) {
      do {
        guarded([&] { watch(); });
      } while (task.wait_for(200ms) != std::future_status::ready);
    }
  }

  /// A failure outside any job ends them all.
  void guarded(const std::function<void()>& work) try { work(); } catch (const std::exception&) {
    failures_.end_the_run();
  }

  void take_turns() {
    count_thread_as_the_labs();
    while (Entry* entry = queue_.take(/*may_open=*/!context_.stop)) {
      guarded([&] { take_turn(*entry); });
      const auto locked = queue_.lock();
      entry->is_in_hand = false;
    }
    line_.leave();
  }

  void take_turn(Entry& entry) {
    const int stage = queue_.stage_of(entry);
    bool has_saved = true;
    try {
      has_saved = advance(entry);
    } catch (const std::exception& error) {
      give_up(entry, message_of(error));
      failures_.add_job(entry.id, error);
    }
    if (has_saved) {
      const std::scoped_lock lock(matches_mutex_);
      const auto play = [&] { play_matches(entry.id.seed, schedule_.threads); };
      if (!matches_.run(play) && queue_.stage_of(entry) > stage &&
          queue_.is_last_of_its_seed(entry)) {
        play();
      }
      publisher_.note_news();
      if (context_.on_comparison && !context_.stop) {
        play();
        call_back();
      }
    }
  }

  void call_back() {
    const Summary summary = read_jobs(plan_, folder_.path(), {RunStatus::running});
    if (const double share = share_compared(summary); share > share_called_back_) {
      share_called_back_ = share;
      context_.on_comparison(summary, folder_.name());
    }
  }

  /// Returns whether the job has saved.
  bool advance(Entry& entry) {
    constexpr double turn_seconds = 0.25;
    if (!entry.job) {
      open(entry);
    }
    Job& job = *entry.job;
    line_.wait();
    const bool has_saved = job.advance(schedule_.shares_batches ? longest_duration : turn_seconds);
    progress_.after_turn(entry);
    if (job.status() == RunStatus::finished && plan_.is_study()) {
      keep_latest_checkpoints(job.arm().folder().path(), 1);
    }
    if (job.status() != RunStatus::running) {
      close(entry, /*is_over=*/true);
    } else if (queue_.must_yield(entry)) {
      job.save(RunStatus::waiting);
      close(entry, /*is_over=*/false);
    }
    return has_saved || !entry.job;
  }

  void open(Entry& entry) {
    const JobId id = entry.id;
    const fs::path inner = job_folder(plan_, folder_.path(), id);
    make_folder(folder_ / inner);
    HeldFolder own = inner.empty() ? folder_ : HeldFolder(folder_ / inner);
    if (!inner.empty()) {
      own.take_over();
    }
    const Config config = as_begun(job_config(plan_, id), own.path());
    const auto write_summary = [this, own_plan = training_plan(config)](const ArmSummary& job,
                                                                        const fs::path& place) {
      const SeedState seed{.status = job.status, .arms = {job}, .stages = {Standing()}};
      replace_file(place / summary_file_name,
                   renderers_.summary(summary_of(own_plan, {seed}, job)));
    };
    auto job = std::make_unique<Job>(
        config, own,
        Allotment{inner.empty() ? plan_.arms[id.arm].name : inner.string(), schedule_.threads,
                  schedule_.training_threads, team_.helpers, &opponents_,
                  plan_.base.seeds > 1 ? stage_length(plan_.base) : Interval(), write_summary},
        context_);
    {
      const auto locked = queue_.lock();
      entry.job = std::move(job);
      entry.is_open = true;
    }
    entry.job->publish(RunStatus::running);
    publisher_.note_news();
  }

  void give_up(Entry& entry, const std::string& error) {
    if (entry.job) {
      entry.job->fail(error);
    }
    close(entry, /*is_over=*/true);
  }

  void close(Entry& entry, bool is_over) {
    std::unique_ptr<Job> job;  // freed after the lock, since that may take long
    const auto locked = queue_.lock();
    job = std::move(entry.job);
    entry.spent = job ? job->arm().spent() : entry.spent;
    entry.is_open = false;
    entry.is_over = is_over;
    if (job && plan_.kind == RunKind::experiment) {
      publisher_.attempt(progress_file_name,
                         [&] { fs::remove(job->arm().folder() / progress_file_name); });
    }
  }

  /// The matches that are due in one seed, or in all.
  void play_matches(std::optional<int> only, int threads) try {
    Workers workers(threads, &context_.stop);
    for (int seed = only.value_or(0); is_first_rank_ && seed <= only.value_or(plan_.base.seeds - 1);
         ++seed) {
      play_due_matches(plan_, folder_, seed, match_logs_[seed], workers);
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // A resume plays them.
  }

  void watch() {
    static_cast<void>(folder_.path());  // throws if the folder has gone
    progress_.report();
    if (!is_first_rank_) {
      return;
    }
    // Other ranks do not say when their jobs end a stage.
    if (const std::unique_lock lock(matches_mutex_, std::try_to_lock);
        lock && teams_.size() > 1 && polls_.run([&] { play_matches(std::nullopt, 1); })) {
      publisher_.note_news();
    }
    publisher_.refresh();
  }

  /// Waits for the end of another team.
  void hear_from(int leader) {
    const Json ending = Json::parse(ranks().receive(leader));
    failures_.add_jobs_of_another_rank(ending["failed_jobs"]);
    if (ending["is_stopped"]) {
      context_.stop = true;
    }
  }

  const Plan& plan_;
  const HeldFolder& folder_;
  std::span<const Team> teams_;
  const Renderers& renderers_;
  Context& context_;
  const Team& team_ = teams_[this_launch().rank];
  const bool is_first_rank_ = this_launch().rank == 0;
  const Schedule schedule_ = schedule_of(plan_, static_cast<int>(team_.jobs.size()));
  // Loaded once, so that every job meets the same models.
  const Opponents opponents_ = load_opponents(plan_, folder_.path());
  JobQueue queue_{schedule_, stage_length(plan_.base),
                  jobs_left(plan_, folder_.path(), team_, schedule_)};
  StartingLine line_{schedule_.shares_batches ? schedule_.at_once : 1};
  Publisher publisher_{plan_, folder_, renderers_, context_};
  ProgressReporter progress_{plan_, folder_, queue_, publisher_, context_};
  Failures failures_{plan_, folder_, context_};

  std::mutex matches_mutex_;
  std::map<int, std::optional<MetricsLog>> match_logs_;
  double share_called_back_ =
      context_.on_comparison ? share_compared(read_jobs(plan_, folder_.path(), {})) : 0;
  Throttle matches_{.part = 0.05};
  Throttle polls_{.part = 0.02, .least_pause = 1};
};

}  // namespace

Ending run_team(const Plan& plan, const HeldFolder& folder, std::span<const Team> teams,
                const Renderers& renderers, Context& context) {
  return Runner(plan, folder, teams, renderers, context).run();
}

}  // namespace c4
