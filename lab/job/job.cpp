#include "lab/job/job.hpp"

#include <random>

#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/job/memory.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

ResumePoint resume_point(const Config& config, const fs::path& folder, Context& context) {
  std::optional<Checkpoint> checkpoint = load_checkpoint(folder, context);
  if (!checkpoint) {
    if (const fs::path model = folder / model_file_name;
        fs::exists(model) && load_model(model).origin.games > 0) {
      throw InputError("the checkpoints of {} are gone, and starting over would replace its models",
                       shown(folder));
    }
    return {};
  }
  const Json& fields = checkpoint->state.fields;
  if (const Json summary = summary_if_whole(folder);
      summary.contains("id") && summary["id"] != fields.at("id")) {
    throw InputError("{} is another run's checkpoint; move it away, and resume again",
                     shown(checkpoint->file));
  }
  const Plan before = read_plan(fields.at("config"), "the checkpoint's config");
  try {
    std::vector<Change> changes = changes_between(before, training_plan(config));
    return {std::move(checkpoint), std::move(changes)};
  } catch (const InputError& error) {
    throw InputError("{} does not fit the run's {}: {}", shown(checkpoint->file), config_file_name,
                     error.what());
  }
}

Job::Job(const Config& config, const HeldFolder& folder, Allotment allotment, Context& context)
    : allotment_(std::move(allotment)),
      context_(context),
      arm_(config, allotment_.label, folder, allotment_.training_threads, allotment_.helpers),
      match_workers_(allotment_.threads, &context.stop) {
  auto [checkpoint, changes] = resume_point(config, folder.path(), context);
  std::random_device chance;
  saved_.id = fmt::format("{:08x}{:08x}", chance(), chance());
  if (checkpoint) {
    const RecordReader io{checkpoint->state.fields};
    io.required("id", saved_.id);
    io.required("changes", saved_.changes);
    io.required("diagnosis", diagnosis_);
    io.required("comparisons", comparisons_);
    for (std::error_code gone; const fs::path& file : checkpoint->damaged) {
      fs::rename(file, file.string() + ".damaged", gone);
    }
  }
  if (!arm_.open(checkpoint ? std::optional(checkpoint->state.take_part("arms/" + arm_.name()))
                            : std::nullopt)) {
    context.warn(fmt::format("{} is shorter than at the checkpoint, so the metrics have a gap.",
                             shown(folder / metrics_file_name)));
  }
  if (checkpoint && checkpoint->file.parent_path().parent_path() != folder.path()) {
    write_checkpoint();  // it needs one of its own
  } else if (checkpoint) {
    saved_.checkpoint = checkpoint->file.lexically_relative(folder.path());
  }
  events_when_saved_ = events();
  store_config(training_plan(config), folder.path());
  for (const Change& change : changes) {
    saved_.changes.push_back({change, {{arm_.name(), arm_.spent()}}});
  }
  arm_.describe(saved_, diagnosis_);
}

bool Job::has_passed(const Interval& interval, const Spent& since) const {
  const Budget& budget = arm_.config().budget;
  return interval.elapsed(arm_.spent(), budget) >= std::floor(interval.elapsed(since, budget)) + 1;
}

bool Job::is_comparison_due() const {
  const Spent& since = arm_.spent_when_compared();
  return arm_.is_finished() ? arm_.spent().steps > since.steps
                            : has_passed(arm_.config().compare_every, since) ||
                                  has_passed(allotment_.stage, since);
}

bool Job::advance(double seconds) {
  const double deadline = wall_clock() + seconds;
  while (!context_.stop && !arm_.is_finished() && !is_comparison_due() &&
         !has_passed(arm_.config().checkpoint_every, saved_.spent)) {
    if (wall_clock() > deadline) {
      return false;
    }
    arm_.step(context_.stop);
  }
  // A resume may have given a finished job new opponents.
  const bool is_due = is_comparison_due();
  const bool is_up_to_date = (!is_due && !arm_.is_finished()) || compare(is_due);
  const RunStatus otherwise = context_.stop ? RunStatus::stopped : RunStatus::running;
  save(arm_.is_finished() && is_up_to_date ? RunStatus::finished : otherwise);
  return true;
}

/// Returns false, having changed nothing, if the run was stopped meanwhile.
bool Job::compare(bool is_new) try {
  items_before_ = match_workers_.items_done();
  ArmDiagnosis found = is_new || !diagnosis_ ? diagnose(arm_, match_workers_) : *diagnosis_;
  if (meet_opponents(found.against, arm_, *allotment_.opponents, match_workers_)) {
    events_when_saved_.reset();
  }
  diagnosis_ = found;
  items_before_ = SIZE_MAX;
  if (is_new) {
    const bool ends_a_stage = has_passed(allotment_.stage, arm_.spent_when_compared());
    arm_.note_comparison(found, is_kept(++comparisons_) || ends_a_stage || arm_.is_finished());
  }
  return true;
} catch (const Interrupted&) {
  return false;
}

std::size_t Job::items_compared() const {
  const std::size_t done = match_workers_.items_done();
  return done - std::min(done, items_before_.load());
}

/// What tells one state of the job from another.
std::uint64_t Job::events() const {
  return comparisons_ + saved_.changes.size() + arm_.spent().steps;
}

void Job::write_checkpoint() {
  SavedState state{.fields = {{"config", config_yaml(arm_.config())},
                              {"id", saved_.id},
                              {"comparisons", comparisons_},
                              {"diagnosis", record(diagnosis_)},
                              {"changes", record(saved_.changes)}}};
  state.put("arms/" + arm_.name(), arm_.save());
  saved_.checkpoint =
      save_checkpoint(arm_.folder().path(), std::move(state), arm_.config().checkpoints_kept);
  events_when_saved_ = events();
}

void Job::save(RunStatus status) {
  if (events() != events_when_saved_) {  // or else a copy would only push out an older checkpoint
    write_checkpoint();
  }
  publish(status);
}

void Job::publish(RunStatus status) {
  arm_.publish();
  arm_.describe(saved_, diagnosis_);
  saved_.status = status;
  allotment_.write_summary(saved_, arm_.folder().path());
  release_memory();
}

void Job::fail(const std::string& error) try {
  // The rest of its summary stays as it was at the last save, like the model beside it.
  static_cast<RunState&>(saved_) = {RunStatus::failed, error};
  fs::remove(arm_.folder() / latest_file_name);
  allotment_.write_summary(saved_, arm_.folder().path());
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
  // The failure that led here is the one to report.
}

}  // namespace c4
