#include "lab/study/runner.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "lab/config/config_text.hpp"
#include "lab/extra_files.hpp"
#include "lab/lanes.hpp"
#include "lab/placement.hpp"
#include "lab/run_start.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/outcome.hpp"
#include "lab/study/seed.hpp"
#include "lab/summary.hpp"

namespace c4 {
namespace {

namespace fs = std::filesystem;

class StudyRunner {
 public:
  StudyRunner(const Plan& study, HeldFolder folder, const Team& team, Console& console,
              const std::atomic<bool>& stop)
      : study_(study),
        folder_(std::move(folder)),
        team_(team),
        console_(console),
        stop_(stop),
        extras_(folder_, console) {
    const std::vector<Job> all = jobs_of(study);
    for (const int number : team.jobs) {
      if (!is_done(all[number])) {
        jobs_.push_back(all[number]);
        budgets_ += budgets_of(all[number]);
      }
    }
    shares_.resize(jobs_.size());
    lanes_ = team.helpers.empty() ? jobs_at_once(study) : 1;
    threads_ = threads_or_all_cores(study.base.threads) / lanes_;
    threads_ = study.is_paired() ? threads_ : fair_threads(study, threads_);
  }

  void run_jobs(const std::function<void(Job)>& after_each, const std::function<void()>& tick) {
    const auto run_once = [&](std::size_t i) {
      if (!stop_) {
        run_job(jobs_[i], shares_[i]);
        after_each(jobs_[i]);
      }
      return false;
    };
    step_in_lanes(jobs_.size(), lanes_, run_once, tick);
  }

  [[nodiscard]] int failures() const { return failures_; }

  Json lead() {
    announce();
    link_first_seed(study_, folder_.path(), console_);
    publish(RunStatus::running);
    try {
      run_jobs([&](Job job) { play_matches(job.seed, threads_); }, [&] { show_progress(); });
      const int teams = team_count(static_cast<int>(jobs_of(study_).size()), this_launch().size);
      for (int leader = 1; leader < teams; ++leader) {
        failures_ += std::stoi(ranks().receive(leader));
      }
      for (int seed = 0; seed < study_.base.seeds; ++seed) {
        play_matches(seed, threads_ * lanes_);
      }
      if (study_.is_paired() && failure_) {
        std::rethrow_exception(failure_);
      }
    } catch (const std::exception& error) {
      publish(RunStatus::failed, {{"error", message_of(error)}});
      throw;
    }
    console_.clear_status();
    const std::string error = fmt::format(
        "{} failed, and the comparisons leave that out. `c4lab resume` tries again with the same "
        "settings",
        counted(failures_, "job"));
    return joined(failures_ > 0 ? publish(RunStatus::failed, {{"error", error}})
                                : publish(RunStatus::stopped),
                  extras_.whereabouts());
  }

 private:
  /// Of one job's budget.
  struct Share {
    std::optional<double> at_start;
    double done = 0;
  };

  [[nodiscard]] bool is_done(Job job) const {
    return has_status(job_status(study_, folder_.path(), job), RunStatus::finished) &&
           plan_yaml(stored_plan(folder_ / job_folder(study_, job))) ==
               plan_yaml(job_plan(study_, job));
  }

  [[nodiscard]] double budgets_of(Job job) const {
    return job.arm ? study_.arms[*job.arm].config.budget_times : 1;
  }

  void run_job(Job job, Share& share) {
    const std::string name = job_folder(study_, job).string();
    const fs::path place = folder_ / name;
    const Plan plan = job_plan(study_, job);
    const bool is_new = !is_run(place);
    // A new job of a later seed has only the first seed's warnings to repeat.
    Console console =
        is_new && job.seed > 0 ? Console(Console::Style::silent) : Console(console_, name);
    const auto note_progress = [&](double done) {
      const std::scoped_lock lock(mutex_);
      share = {.at_start = share.at_start.value_or(done), .done = done};
    };
    try {
      run(is_new ? new_run(plan, place) : resumed_run(place, plan, console),
          {.helpers = team_.helpers,
           .threads = threads_,
           .is_one_of_many = true,
           .progress = note_progress},
          console, stop_);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      console_.warn(said_by(study_, job, message_of(error)));
      failure_ = failure_ ? failure_ : std::current_exception();
      ++failures_;
    }
    note_progress(1);
    ++jobs_done_;
  }

  void play_matches(int seed, int threads) {
    const std::scoped_lock lock(matches_mutex_);
    Workers workers(threads);
    workers.interrupt_on(&stop_);
    try {
      play_due_matches(study_, folder_.path(), seed, workers);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
      // A resume plays them.
    }
  }

  void announce() {
    const Budget& budget = study_.base.budget;
    std::string line =
        fmt::format("Study {} in {}: {} and {}. {} to run here, {} at a time", study_.base.name,
                    folder_.name().string(), counted(study_.arms.size(), "arm"),
                    counted(study_.base.seeds, "seed"), counted(jobs_.size(), "job"), lanes_);
    if (const std::optional<double> seconds = budget.time ? budget.time : budget.cpu) {
      line +=
          fmt::format(", for about {} of training", rough_duration(*seconds * budgets_ / lanes_));
    }
    console_.say(line + '.');
  }

  [[nodiscard]] std::string progress_line() {
    const std::scoped_lock lock(mutex_);
    double done = 0;
    double done_here = 0;  // without what resumed jobs had done before
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      done += budgets_of(jobs_[i]) * shares_[i].done;
      done_here += budgets_of(jobs_[i]) * (shares_[i].done - shares_[i].at_start.value_or(0));
    }
    const double seconds_left =
        std::max(0.0, budgets_ - done) * (wall_clock() - start_) / done_here;
    return fmt::format("{:3.0f}%{} | {} of {} done",
                       jobs_.empty() ? 100 : std::floor(100 * done / budgets_),
                       done_here > 0 ? fmt::format(", {} left", rough_duration(seconds_left)) : "",
                       jobs_done_.load(), counted(jobs_.size(), "job"));
  }

  /// The files wait their turn, and take at most a fiftieth of one thread's time.
  void show_progress() {
    console_.status(progress_line());
    const int done = jobs_done_;
    if (const double now = wall_clock(); done > jobs_published_ && now >= next_publication_) {
      publish(RunStatus::running);
      jobs_published_ = done;
      next_publication_ = wall_clock() + (50 * (wall_clock() - now));
    }
  }

  /// `status` applies unless all has finished.
  Json publish(RunStatus status, const Json& more = Json::object()) {
    Json summary = joined(study_summary(study_, folder_.path()), more);
    if (!has_status(summary, RunStatus::finished)) {
      summary["status"] = run_status_names.of(status);
    }
    replace_file(folder_ / summary_file_name, json_text(summary, 2));
    extras_.write_report();
    return summary;
  }

  const Plan& study_;
  HeldFolder folder_;
  const Team& team_;
  Console& console_;
  const std::atomic<bool>& stop_;
  ExtraFiles extras_;
  std::vector<Job> jobs_;
  double budgets_ = 0;  // of those jobs
  std::atomic<int> jobs_done_ = 0;
  int lanes_ = 1;
  int threads_ = 1;  // of each job
  double start_ = wall_clock();
  int jobs_published_ = 0;
  double next_publication_ = 0;
  std::mutex matches_mutex_;

  std::mutex mutex_;  // for the rest
  std::vector<Share> shares_;
  int failures_ = 0;
  std::exception_ptr failure_;  // the first
};

}  // namespace

Json lead_study(const Plan& study, const HeldFolder& folder, const Team& team, Console& console,
                const std::atomic<bool>& stop) {
  return StudyRunner(study, folder, team, console, stop).lead();
}

int run_share_of_study(const Plan& study, const HeldFolder& folder, const Team& team,
                       Console& console, const std::atomic<bool>& stop) {
  StudyRunner runner(study, folder, team, console, stop);
  runner.run_jobs([](Job /*job*/) {}, [] {});
  return runner.failures();
}

}  // namespace c4
