#include "lab/study/runner.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "base/workers.hpp"
#include "lab/output/live_files.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/run/placement.hpp"
#include "lab/run/results.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/job_queue.hpp"
#include "lab/study/jobs.hpp"
#include "lab/study/outcome.hpp"
#include "lab/study/seed.hpp"

namespace c4 {
namespace {

/// Passes on only a job's warnings, under its name.
struct JobContext final : Context {
  JobContext(Context& of_study, std::string job) : whole(of_study), name(std::move(job)) {}

  void handle(const Event& event) override {
    const auto* message = std::get_if<Message>(&event);
    if (message != nullptr && message->kind == Message::Kind::warning && !name.empty()) {
      whole.warn(fmt::format("{}: {}", name, message->text));
    }
  }

  Context& whole;
  std::string name;
};

class StudyRunner {
 public:
  StudyRunner(const Plan& study, HeldFolder folder, const Team& team, Context& context)
      : study_(study),
        folder_(std::move(folder)),
        team_(team),
        context_(context),
        stop_(context.stop),
        live_files_(folder_, context),
        ends_(stage_ends(study.base)),
        opponents_(load_opponents(study, folder_.path())) {
    const std::vector<Job> all = jobs_of(study);
    std::vector<Job> left;
    for (const int number : team.jobs) {
      if (!is_done(study, folder_.path(), all[number])) {
        left.push_back(all[number]);
      }
    }
    const bool runs_a_pair = std::ranges::any_of(left, [](Job job) { return !job.arm; });
    seating_ = seating_of(study, runs_a_pair, !team.helpers.empty());
    if (seating_.shares_batches) {
      std::ranges::stable_sort(left, {}, &Job::arm);
    }
    for (const Job job : left) {
      enqueue(job);
    }
  }

  TeamResult run_jobs(const std::function<void(int seed, bool has_ended_a_stage)>& after_turn,
                      const std::function<void()>& tick) {
    StartingLine line(seating_.shares_batches ? seating_.lanes : 1);
    const auto take_a_turn = [&](std::size_t /*lane*/) {
      const std::optional<JobQueue::Turn> turn = stop_ ? std::nullopt : queue_.take();
      if (turn) {
        after_turn(turn->job.seed, queue_.put_back(*turn, run_stage(*turn, line)));
      } else {
        line.leave();
      }
      return turn.has_value();
    };
    step_side_by_side(seating_.lanes, seating_.lanes, take_a_turn, tick);
    return {.failures = failures_, .was_stopped = stop_};
  }

  Ending lead() {
    announce();
    link_first_seed(study_, folder_.path(), context_);
    publish(RunStatus::running);
    TeamResult result;
    try {
      play_all_matches(threads_or_all_cores(study_.base.threads));
      result = run_jobs([&](int seed, bool has_ended) { play_after_turn(seed, has_ended); },
                        [&] { show_progress(); });
      const int teams = team_count(static_cast<int>(jobs_of(study_).size()), this_launch().size);
      for (int leader = 1; leader < teams; ++leader) {
        const TeamResult other = Json::parse(ranks().receive(leader));
        result.failures += other.failures;
        result.was_stopped |= other.was_stopped;
      }
      play_all_matches(threads_or_all_cores(study_.base.threads));
      if (study_.is_paired() && failure_) {
        std::rethrow_exception(failure_);
      }
    } catch (const std::exception& error) {
      publish(RunStatus::failed, message_of(error));
      throw;
    }
    const Summary summary = conclude(result);
    live_files_.remove(progress_file_name);  // last, as the sign that all else is written
    return {summary, live_files_.whereabouts()};
  }

 private:
  void enqueue(Job job) {
    queue_.add(
        job, next_stage(study_, folder_.path(), job),
        job.arm ? study_.arms[*job.arm].config.budget_times : 1,
        job_status(study_, folder_.path(), job).mean_share_used(job_plan(study_, job).base.budget));
  }

  /// Returns the job's next stage, if it has one.
  std::optional<std::size_t> run_stage(const JobQueue::Turn& turn, StartingLine& line) {
    const std::string name = job_folder(study_, turn.job).string();
    const fs::path place = folder_ / name;
    const Plan plan = job_plan(study_, turn.job);
    const bool is_new = !is_run(place);
    // A later stage, or a new job of a later seed, has only the same warnings to repeat.
    const bool has_news = turn.is_first && (!is_new || turn.job.seed == 0);
    JobContext context(context_, has_news ? name : "");
    try {
      const auto [summary, whereabouts] =
          run(is_new ? new_run(plan, place, context) : resumed_run(place, plan, context),
              {.helpers = team_.helpers,
               .stop = &stop_,
               .opponents = &opponents_,
               .threads = turn.job.arm ? seating_.arm_threads : seating_.pair_threads,
               .arm_label = turn.job.arm ? name : "",
               .is_one_of_many = true,
               .until = ends_[turn.stage],
               .progress = [&](double share) { queue_.note_progress(turn, share); },
               .before_training = [&] { line.wait(); }},
              context);
      queue_.note_progress(turn, summary.mean_share_used(plan.base.budget));
      if (summary.status == RunStatus::waiting) {
        return std::max(turn.stage + 1, next_stage(study_, folder_.path(), turn.job));
      }
    } catch (const std::exception& error) {
      const std::scoped_lock lock(failures_mutex_);
      context_.warn(attributed(name, message_of(error)));
      failure_ = failure_ ? failure_ : std::current_exception();
      ++failures_;
    }
    return std::nullopt;
  }

  void play_matches(int seed, int threads) {
    if (stop_) {
      return;
    }
    Workers workers(threads);
    workers.interrupt_on(&stop_);
    try {
      play_due_matches(study_, folder_.path(), seed, workers);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
      // A resume plays them.
    }
  }

  void play_all_matches(int threads) {
    for (int seed = 0; seed < study_.base.seeds; ++seed) {
      play_matches(seed, threads);
    }
  }

  void play_after_turn(int seed, bool has_ended_a_stage) {
    const std::scoped_lock lock(matches_mutex_);
    const int threads = std::max(1, threads_or_all_cores(study_.base.threads) / seating_.lanes);
    // Other ranks do not say when their jobs end a stage.
    const bool has_played = matches_.run(
        [&] { this_launch().size > 1 ? play_all_matches(threads) : play_matches(seed, threads); });
    if (!has_played && has_ended_a_stage) {
      play_matches(seed, threads);
    }
    has_news_ = true;
  }

  /// Until there is a speed, the budget may tell.
  [[nodiscard]] std::optional<double> seconds_left() const {
    const Budget& budget = study_.base.budget;
    const std::optional<double> each = budget.time ? budget.time : budget.cpu;
    const std::optional<double> measured = queue_.seconds_left();
    const int turns = study_.is_paired() ? 2 / lanes_for(study_, 2) : 1;
    return measured || !each ? measured : *each * turns * queue_.weight_left() / seating_.lanes;
  }

  void announce() {
    const std::optional<double> left = seconds_left();
    context_.say(
        fmt::format("Study {} in {}: {} and {}. {} to run here, {} at a time, in {}{}.",
                    study_.base.name, folder_.name().string(), counted(study_.arms.size(), "arm"),
                    counted(study_.base.seeds, "seed"), counted(queue_.size(), "job"),
                    seating_.lanes, counted(ends_.size(), "stage"),
                    left ? fmt::format(", for about {} of training", rough_duration(*left)) : ""));
  }

  void show_progress() {
    const std::optional<double> left = seconds_left();
    context_.handle(Progress{queue_.share_done(), left});
    live_files_.write_progress(left);
    if (has_news_) {
      publications_.run([&] {
        has_news_ = false;
        say_new_verdict(publish(RunStatus::running));
      });
    }
  }

  /// Once for each stage that all the seeds have ended.
  void say_new_verdict(const Summary& summary) {
    double share = 1;
    for (const StudyComparison& comparison : summary.study->comparisons) {
      share = std::min(share,
                       std::cmp_equal(comparison.seeds, study_.base.seeds) ? comparison.share : 0);
    }
    if (share > share_said_ && share < 1) {
      context_.handle(Compared{summary});
      share_said_ = share;
    }
  }

  Summary conclude(const TeamResult& result) {
    const std::string resume = context_.call("resume", folder_.name());
    if (result.failures > 0) {
      return publish(RunStatus::failed,
                     fmt::format("{} failed, and the comparisons leave that out. `{}` tries again "
                                 "with the same settings",
                                 counted(result.failures, "job"), resume));
    }
    Summary summary = study_summary(study_, folder_.path());
    if (summary.status == RunStatus::finished || result.was_stopped || stop_) {
      return publish(std::move(summary), RunStatus::stopped, "");
    }
    std::vector<std::string> lost;
    for (const Job job : jobs_of(study_)) {
      if (!is_done(study_, folder_.path(), job)) {
        lost.push_back(job_folder(study_, job).string());
      }
    }
    return publish(
        std::move(summary), RunStatus::failed,
        fmt::format("files of {} went missing while the study ran. `{}` makes them again",
                    lost.empty() ? "a job" : listed(lost), resume));
  }

  Summary publish(RunStatus status, const std::string& error = "") {
    return publish(study_summary(study_, folder_.path()), status, error);
  }

  /// `status` and `error` apply unless all has finished.
  Summary publish(Summary summary, RunStatus status, const std::string& error) {
    if (summary.status != RunStatus::finished) {
      summary.status = status;
      summary.error = error;
    }
    write_summary(summary, folder_.path());
    live_files_.write_report();
    return summary;
  }

  const Plan& study_;
  HeldFolder folder_;
  const Team& team_;
  Context& context_;
  const std::atomic<bool>& stop_;
  LiveFiles live_files_;
  std::vector<double> ends_;
  Opponents opponents_;  // loaded once, so that every stage meets the same models
  JobQueue queue_;
  Seating seating_;

  std::atomic<bool> has_news_ = false;
  Throttle publications_{0.02};
  double share_said_ = 0;

  std::mutex matches_mutex_;
  Throttle matches_{0.05};

  std::mutex failures_mutex_;
  int failures_ = 0;
  std::exception_ptr failure_;  // the first
};

}  // namespace

Ending lead_study(const Plan& study, const HeldFolder& folder, const Team& team, Context& context) {
  return StudyRunner(study, folder, team, context).lead();
}

TeamResult run_share_of_study(const Plan& study, const HeldFolder& folder, const Team& team,
                              Context& context) {
  return StudyRunner(study, folder, team, context)
      .run_jobs([](int /*seed*/, bool /*has_ended_a_stage*/) {}, [] {});
}

}  // namespace c4
