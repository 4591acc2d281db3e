#include "lab/experiment/runner.hpp"

#include <future>

#include "base/ranks.hpp"
#include "lab/experiment/publisher.hpp"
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
      // Whoever finds the summary of a run that is no study finds its arms' models too.
      for (Entry& entry :
           plan_.is_study() ? std::span<Entry>() : queue_.entries().first(schedule_.open)) {
        open(entry);
      }
      if (is_first_rank_) {
        publisher_.refresh();
      }
      work_and_watch();
      play_matches(std::nullopt, threads_or_all_cores(plan_.base.threads));
    } catch (const std::exception& error) {
      fail(std::current_exception());
      for (Entry& entry : queue_.entries()) {
        give_up(entry, message_of(error));
      }
    }
    if (!is_first_rank_) {
      ranks().send(0, json_text(Json::array({failures_.load(), context_.stop.load()})));
      return {};
    }
    const bool has_failed = cause_ || failures_ > 0;
    const RunState state = final_state();
    Ending ending = publisher_.conclude(state);
    if (has_failed || ending.summary.status == RunStatus::failed) {
      ending.cause = cause_ ? cause_ : std::make_exception_ptr(std::runtime_error(state.error));
    }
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
    for (std::future<void>& task : tasks) {
      do {
        guarded([&] { tell_progress(); });
      } while (task.wait_for(200ms) != std::future_status::ready);
    }
  }

  /// A failure outside any job ends them all.
  void guarded(const std::function<void()>& work) try { work(); } catch (const std::exception&) {
    fail(std::current_exception());
  }

  void take_turns() {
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
      note_failure(job_folder(plan_, folder_.path(), entry.id), std::current_exception(),
                   message_of(error));
    }
    if (has_saved) {
      const std::scoped_lock lock(matches_mutex_);
      const auto play = [&] { play_matches(entry.id.seed, schedule_.threads); };
      if (!matches_.run(play) && queue_.stage_of(entry) > stage &&
          queue_.is_last_of_its_seed(entry)) {
        play();
      }
      publisher_.note_news();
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
    forecast(entry);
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

  /// Whether this has not yet been said of that arm.
  bool is_first(std::string_view what, std::size_t arm = 0) {
    const auto locked = queue_.lock();
    return said_.emplace(what, arm).second;
  }

  /// Says what had to wait for an arm to begin, and its trainer's first warning.
  void forecast(const Entry& entry) {
    const std::optional<double> left = queue_.seconds_left();
    if (is_first_rank_ && left > 0 && is_first("end")) {
      context_.say(fmt::format("Budget: {}{}. The run ends in about {}, at {}.",
                               plan_.base.budget.describe(),
                               plan_.arms.size() > 1 ? " for each arm" : "", rough_duration(*left),
                               local_time(std::min(*left, 1e11), "%H:%M:%S on %Y-%m-%d")));
    }
    const Arm& arm = entry.job->arm();
    const auto too_short = short_budget_warning(plan_.arms[entry.id.arm], arm.spent());
    for (const auto& [kind, warning] :
         {std::pair("budget", too_short.value_or("")), {"own", arm.warning()}}) {
      if (!warning.empty() && is_first(kind, entry.id.arm)) {
        context_.warn(warning);
      }
    }
  }

  /// Those of one seed, or of all.
  void play_matches(std::optional<int> only, int threads) try {
    Workers workers(threads, &context_.stop);
    for (int seed = only.value_or(0); is_first_rank_ && seed <= only.value_or(plan_.base.seeds - 1);
         ++seed) {
      play_due_matches(plan_, folder_, seed, match_logs_[seed], workers);
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // A resume plays them.
  }

  void tell_progress() {
    const fs::path place = folder_.path();
    Progress progress{queue_.share_done(), queue_.seconds_left()};
    progress_files_.run([&] {
      const auto locked = queue_.lock();
      if (is_first_rank_) {
        publisher_.attempt(progress_file_name,
                           [&] { write_progress(place, {progress.seconds_left}); });
      }
      for (const Entry& entry : queue_.entries()) {
        if (entry.job) {
          const Arm& arm = entry.job->arm();
          publisher_.attempt(progress_file_name, [&] {
            write_progress(arm.folder().path(), {progress.seconds_left, arm.spent()});
          });
        }
      }
    });
    if (!is_first_rank_) {
      return;
    }
    progress.detail = speeds();
    context_.handle(progress);
    // Other ranks do not say when their jobs end a stage.
    if (const std::unique_lock lock(matches_mutex_, std::try_to_lock);
        lock && teams_.size() > 1 && polls_.run([&] { play_matches(std::nullopt, 1); })) {
      publisher_.note_news();
    }
    publisher_.refresh();
  }

  [[nodiscard]] std::string speeds() {
    const auto locked = queue_.lock();
    std::vector<std::string> parts;
    for (const Entry& entry : queue_.entries()) {
      const Spent spent = entry.job ? entry.job->arm().spent() : Spent();
      const std::size_t items = entry.job ? entry.job->items_compared() : 0;
      const std::string& name = plan_.arms[entry.id.arm].name;
      if (items > 0) {
        parts.push_back(
            fmt::format("{} comparing: {} games and positions so far", name, with_commas(items)));
      } else if (spent.train_seconds > 0) {
        parts.push_back(fmt::format(
            "{} {} games/s", name,
            with_commas(std::llround(static_cast<double>(spent.games) / spent.train_seconds))));
      }
    }
    return parts.size() > 3 ? "" : fmt::to_string(fmt::join(parts, " | "));
  }

  void hear_from(int leader) {
    const Json result = Json::parse(ranks().receive(leader));
    failures_ += result[0].get<int>();
    context_.stop = context_.stop || result[1] || (failures_ > 0 && !plan_.is_study());
  }

  /// With no other jobs to compare, the whole run has failed.
  void note_failure(const std::string& job, const std::exception_ptr& error,
                    const std::string& message) {
    ++failures_;
    if (plan_.is_study() || !is_first_rank_) {
      context_.warn(attributed(job, message));
    }
    const bool is_ours = message.find(has_diverged_words) != std::string::npos;
    if (!plan_.is_study() || (!is_ours && !context_.owns_process)) {
      fail(error);
    }
  }

  void fail(const std::exception_ptr& error) {
    const auto locked = queue_.lock();
    cause_ = cause_ ? cause_ : error;
    context_.stop = true;
  }

  RunState final_state() {
    const std::string resume = context_.call("resume", folder_.name());
    try {
      if (cause_) {
        std::rethrow_exception(cause_);
      }
    } catch (const std::system_error& error) {
      cause_ = nullptr;
      return {
          RunStatus::failed,
          fmt::format("{}. The run has stopped, and no checkpoint was harmed; `{}` goes on with it",
                      message_of(error), resume)};
    } catch (const std::exception& error) {
      return {RunStatus::failed, error.what()};
    }
    if (failures_ > 0) {
      return {RunStatus::failed, fmt::format("{} failed, and the comparisons leave that out. `{}` "
                                             "tries again with the same settings",
                                             counted(failures_, "job"), resume)};
    }
    std::vector<std::string> lost;
    for (const JobId id : context_.stop ? std::vector<JobId>() : jobs_of(plan_)) {
      if (read_job(plan_, folder_.path(), id).status != RunStatus::finished) {
        lost.push_back(job_folder(plan_, folder_.path(), id));
      }
    }
    return context_.stop
               ? RunState{RunStatus::stopped}
               : RunState{
                     RunStatus::failed,
                     fmt::format(
                         "files of {} went missing while the run went on. `{}` makes them again",
                         lost.empty() ? "a job" : listed(lost), resume)};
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
  Throttle progress_files_{.least_pause = 1};

  std::mutex matches_mutex_;
  std::map<int, std::optional<MetricsLog>> match_logs_;
  Throttle matches_{.part = 0.05};
  Throttle polls_{.part = 0.02, .least_pause = 1};

  std::set<std::pair<std::string_view, std::size_t>> said_;
  std::atomic<int> failures_ = 0;
  std::exception_ptr cause_;  // of the first failure that ended the run
};

}  // namespace

Ending run_team(const Plan& plan, const HeldFolder& folder, std::span<const Team> teams,
                const Renderers& renderers, Context& context) {
  return Runner(plan, folder, teams, renderers, context).run();
}

}  // namespace c4
