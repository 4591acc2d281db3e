#include "lab/run/run.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/workers.hpp"
#include "lab/config/options.hpp"
#include "lab/output/announcer.hpp"
#include "lab/output/records.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/run/publisher.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Arms train side by side, and meet at each comparison and each checkpoint.
class Run {
 public:
  Run(const Plan& plan, const HeldFolder& folder, const Allotment& allotment, Context& context)
      : plan_(plan),
        base_(plan.base),
        folder_(folder),
        context_(context),
        stop_(allotment.stop != nullptr ? *allotment.stop : context.stop),
        allotment_(allotment),
        threads_(allotment.threads > 0 ? allotment.threads : threads_or_all_cores(base_.threads)),
        lanes_(allotment.helpers.empty() ? lanes_for(plan, threads_)
                                         : static_cast<int>(plan.arms.size())),
        threads_per_arm_(allotment.helpers.empty() ? threads_ / lanes_ : threads_),
        match_workers_(threads_),
        opponents_(allotment.opponents != nullptr ? *allotment.opponents
                                                  : load_opponents(plan, folder.path())),
        metrics_(folder),
        announcer_(plan, arms_, lanes_, context),
        publisher_(plan, folder, arms_, state_, latest_, context, !allotment.is_one_of_many) {
    const std::vector<RankShare> shares = share_ranks(plan, allotment.helpers);
    for (const ArmPlan& arm : plan.arms) {
      arms_.emplace_back(arm, allotment.arm_label.empty() ? arm.name : allotment.arm_label,
                         folder.inner(arm_subfolder(plan, arm)),
                         fair_threads(plan, threads_per_arm_), shares[arms_.size()]);
    }
    match_workers_.interrupt_on(&stop_);
  }

  Ending run(std::optional<Checkpoint> checkpoint, std::span<const Change> changes) {
    open(std::move(checkpoint));
    try {
      announcer_.start(folder_.name(), threads_per_arm_, changes, allotment_.is_one_of_many);
      note(changes);
      publisher_.publish();
      train();
    } catch (const std::exception& error) {
      state_.status = RunStatus::failed;
      state_.error = message_of(error);
      publisher_.publish_failure();
      throw;
    }
    return {publisher_.summary(), publisher_.whereabouts()};
  }

 private:
  void train() {
    constexpr double speed_trial = 0.25;
    advance(speed_trial);
    announcer_.forecast();
    while (state_.status == RunStatus::running) {
      advance(never);
      const bool has_ended =
          std::ranges::all_of(arms_, [&](const Arm& arm) { return is_at_end(arm.spent()); });
      const bool is_due = has_ended ? std::ranges::any_of(arms_, has_moved_on)
                                    : comparisons_passed(&Arm::spent) >= next_comparison();
      const bool is_up_to_date = is_due ? compare(has_ended) : !has_ended || meet_new_opponents();
      if (has_ended && is_up_to_date) {
        state_.status = std::ranges::all_of(arms_, &Arm::is_finished) ? RunStatus::finished
                                                                      : RunStatus::waiting;
      } else if (stop_) {
        state_.status = RunStatus::stopped;
      }
      save();
      publisher_.publish();
      announcer_.warnings();
    }
  }

  /// Trains each arm until it ends, a comparison or a checkpoint is due, or `seconds` have passed.
  void advance(double seconds) {
    const double comparison = next_comparison();
    const auto should_pause = [&](std::size_t i) {
      const Spent spent = arms_[i].spent();
      const auto elapsed = [&](const Interval& interval, const Spent& until) {
        return interval.elapsed(until, base_.budget);
      };
      return stop_ || is_at_end(spent) ||
             spent.train_seconds - spent_when_saved_[i].train_seconds >= seconds ||
             elapsed(base_.compare_every, spent) >= comparison ||
             elapsed(base_.checkpoint_every, spent) >=
                 std::floor(elapsed(base_.checkpoint_every, spent_when_saved_[i])) + 1;
    };
    const auto step = [&](std::size_t i) {
      if (should_pause(i)) {
        return false;
      }
      arms_[i].step(stop_);
      return true;
    };
    allotment_.before_training();
    step_side_by_side(arms_.size(), lanes_, step, [&] {
      announcer_.progress();
      allotment_.progress(announcer_.share_done());
      publisher_.progress(announcer_.time_left());
    });
  }

  [[nodiscard]] bool is_at_end(const Spent& spent) const {
    return base_.budget.has_reached(spent, allotment_.until);
  }

  static bool has_moved_on(const Arm& arm) {
    return arm.spent().steps > arm.spent_when_compared().steps;
  }

  /// How many comparison intervals all the arms with budget left had been through at some point.
  [[nodiscard]] double comparisons_passed(const std::function<Spent(const Arm&)>& point) const {
    double least = never;
    for (const Arm& arm : arms_) {
      if (!is_at_end(point(arm))) {
        least = std::min(least, base_.compare_every.elapsed(point(arm), base_.budget));
      }
    }
    return std::floor(least);
  }

  [[nodiscard]] double next_comparison() const {
    return comparisons_passed(&Arm::spent_when_compared) + 1;
  }

  /// Returns false, having changed nothing, if the run was stopped meanwhile.
  bool compare(bool is_last) {
    const bool is_whole = measure([&] {
      Comparison found = compare_arms(arms_, matches(), match_workers_);
      meet_opponents(found, arms_, opponents_, matches(), match_workers_);
      latest_ = std::move(found);
    });
    if (!is_whole) {
      return false;
    }
    const bool keep = is_kept(++comparisons_) || is_last;
    for (Arm& arm : arms_) {
      arm.note_comparison(*find_named(latest_.diagnoses, arm.name()), keep);
    }
    if (keep && is_experiment()) {
      metrics_.append(joined({{"event", "comparison"}}, record(latest_.match)));
    }
    if (!is_last) {
      announcer_.comparison(publisher_.summary());
    }
    return true;
  }

  /// The same, for those that a resume has named since the last comparison.
  bool meet_new_opponents() {
    return measure([&] {
      if (Comparison found = latest_;
          meet_opponents(found, arms_, opponents_, matches(), match_workers_)) {
        latest_ = std::move(found);
        events_when_saved_.reset();
      }
    });
  }

  /// Shows the progress of matches, which a slow opponent makes long. Returns false if stopped.
  bool measure(const std::function<void()>& play) {
    const std::size_t before = match_workers_.items_done();
    const auto once = [&](std::size_t /*job*/) {
      play();
      return false;
    };
    try {
      step_side_by_side(1, 1, once, [&] {
        announcer_.comparing(match_workers_.items_done() - before);
        publisher_.progress(announcer_.time_left());
      });
    } catch (const Interrupted&) {
      return false;
    }
    return true;
  }

  [[nodiscard]] MatchSettings matches() const {
    return {.games = base_.compare_games, .seed = base_.seed};
  }

  void note(std::span<const Change> changes) {
    for (const Change& change : changes) {
      state_.changes.push_back({change, spent_by_arm(arms_)});
    }
  }

  /// What tells one state of the run from another.
  [[nodiscard]] std::uint64_t events() const {
    std::uint64_t count = comparisons_ + state_.changes.size();
    for (const Arm& arm : arms_) {
      count += arm.spent().steps;
    }
    return count;
  }

  void save() {
    if (events() == events_when_saved_) {
      return;  // a copy would only push out an older checkpoint
    }
    SavedState saved{.fields = {{"config", plan_yaml(plan_)},
                                {"id", state_.id},
                                {"comparisons", comparisons_},
                                {"latest", record(latest_)},
                                {"changes", record(state_.changes)},
                                {"metrics_length", is_experiment() ? metrics_.flush() : 0}}};
    for (const Arm& arm : arms_) {
      saved.put("arms/" + arm.name(), arm.save());
    }
    state_.checkpoint = save_checkpoint(folder_.path(), std::move(saved), base_.checkpoints_kept);
    std::ranges::transform(arms_, spent_when_saved_.begin(), &Arm::spent);
    events_when_saved_ = events();
  }

  void open(std::optional<Checkpoint> checkpoint) {
    std::uint64_t metrics_length = 0;
    if (checkpoint) {
      const Json& fields = checkpoint->state.fields;
      state_.id = fields.value("id", "");
      state_.checkpoint = checkpoint->name;
      RecordReader::read(fields.at("changes"), state_.changes);
      RecordReader::read(fields.at("latest"), latest_);
      require_fit(latest_.diagnoses.empty() || std::ranges::equal(latest_.diagnoses, arms_, {},
                                                                  &ArmDiagnosis::name, &Arm::name),
                  "its latest comparison");
      comparisons_ = fields.at("comparisons");
      metrics_length = fields.at("metrics_length");
    } else {
      std::random_device chance;
      state_.id = fmt::format("{:08x}{:08x}", chance(), chance());
    }
    bool is_whole = true;
    for (Arm& arm : arms_) {
      is_whole &=
          arm.open(checkpoint ? std::optional(checkpoint->state.take_part("arms/" + arm.name()))
                              : std::nullopt);
      spent_when_saved_.push_back(arm.spent());
    }
    if (is_experiment()) {
      is_whole &= metrics_.open(metrics_length, arms_.front().spent().train_seconds);
    }
    events_when_saved_ = events();
    if (!is_whole) {
      context_.warn(fmt::format("{} is shorter than at the checkpoint, so the metrics have a gap.",
                                metrics_file_name));
    }
  }

  [[nodiscard]] bool is_experiment() const { return plan_.kind == RunKind::experiment; }

  const Plan& plan_;
  const Config& base_;
  HeldFolder folder_;
  Context& context_;
  const std::atomic<bool>& stop_;
  const Allotment& allotment_;
  int threads_;
  int lanes_;
  int threads_per_arm_;
  Workers match_workers_;
  Opponents opponents_;
  MetricsLog metrics_;  // an experiment's own

  std::deque<Arm> arms_;
  Summary state_ = summary_of(base_, plan_.kind);
  Comparison latest_;
  std::uint64_t comparisons_ = 0;
  std::vector<Spent> spent_when_saved_;
  std::optional<std::uint64_t> events_when_saved_;

  Announcer announcer_;
  Publisher publisher_;
};

}  // namespace

Ending run(RunStart start, const Allotment& allotment, Context& context) {
  try {
    Ending ending = Run(start.plan, start.folder, allotment, context)
                        .run(std::move(start.checkpoint), start.changes);
    if (allotment.is_one_of_many && ending.summary.status == RunStatus::finished) {
      keep_latest_checkpoints(start.folder.path(), 1);
    }
    return ending;
  } catch (const std::system_error& error) {
    static_cast<void>(start.folder.path());  // throws if that is the real cause
    throw std::runtime_error(
        fmt::format("{}. The run has stopped, and no checkpoint was harmed; `{}` goes on with it",
                    message_of(error), context.call("resume", start.folder.name())));
  }
}

}  // namespace c4
