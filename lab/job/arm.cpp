#include "lab/job/arm.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/files.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "lab/config/options.hpp"
#include "lab/store/members.hpp"
#include "lab/store/milestones.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// One that is not like the members is kept as its whole file.
void put_model(SavedState& saved, const std::string& name, const Model& model,
               const Architecture& architecture) {
  SavedState part{
      .fields = {{"games", model.origin.games}, {"generation", model.origin.generation}}};
  if (model.architecture == architecture) {
    part.tensors = model.weights;
  } else {
    part.put_bytes("file", encode_model(model));
  }
  saved.put(name, std::move(part));
}

Champion take_champion(SavedState& saved, const std::string& name,
                       const Architecture& architecture) {
  SavedState part = saved.take_part(name);
  const Model model = part.fields.contains("file")
                          ? decode_model(part.take_bytes("file"))
                          : Model{.architecture = architecture, .weights = std::move(part.tensors)};
  require_fit(has_shapes_of(model.weights, model.architecture), "an earlier champion");
  return {.weights = model.weights,
          .games = part.fields.at("games"),
          .cycle = part.fields.at("generation"),
          .architecture = model.architecture};
}

}  // namespace

std::unique_ptr<Population> make_population(const ArmPlan& arm, const std::vector<int>& helpers,
                                            Workers& workers) {
  const Config& config = arm.config;
  const Placement placement = place(config);
  std::unique_ptr<Population> own = make_population(
      placement.backend, config.population(placement.device), arm.rng().stream("weights"), workers);
  // Settled here, so that a helper with no GPU fails instead of falling back.
  Config settled = config;
  if (settled.device == "auto") {
    settled.device = placement.device.gpu ? this_machine().platform : "cpu";
  }
  if (workers.threads() < threads_or_all_cores(config.threads)) {
    settled.threads = workers.threads();  // held back to keep the race fair
  }
  for (const int helper : helpers) {
    ranks().send(helper, config_yaml(settled));
  }
  return helpers.empty() ? std::move(own) : spread_population(std::move(own), helpers);
}

std::unique_ptr<Trainer> make_trainer(const ArmPlan& plan, Population& population) {
  return plan.config.trainer_kind().make(population, plan.config, plan.rng().stream("training"));
}

Arm::Arm(const Config& config, std::string label, HeldFolder folder, int threads,
         const std::vector<int>& helpers)
    : plan_(training_plan(config).arms.front()),
      label_(std::move(label)),
      folder_(std::move(folder)),
      architecture_(config.architecture()),
      placement_(place(config)),
      workers_(threads),
      population_(make_population(plan_, helpers, workers_)),
      trainer_(make_trainer(plan_, *population_)),
      metrics_([this] { return folder_.path(); }),
      earlier_self_(champion()) {}

Spent Arm::spent() const {
  const std::scoped_lock lock(spent_mutex_);
  return spent_;
}

SavedState Arm::save_training() const {
  SavedState saved;
  saved.put("members", save_members(*population_, config().saved_networks()));
  saved.put("trainer", trainer_->save());
  return saved;
}

void Arm::load_training(SavedState& saved) {
  trainer_->load(saved.take_part("trainer"));  // first, since a member's values may size its memory
  load_members(*population_, config().saved_networks(), saved.take_part("members"));
}

SavedState Arm::save() const {
  const Model best = champion();  // a diverged state must not push out the good checkpoints
  SavedState saved = save_training();
  if (best.architecture != architecture_ && config().members() > 0) {
    saved.put_bytes(blank_member_name,
                    encode_model(model_of({.weights = zero_tensors(architecture_)})));
  }
  saved.fields.update({{"spent", record(spent_)},
                       {"spent_when_compared", record(spent_when_compared_)},
                       {"fall_began", record(fall_began_)},
                       {"unlogged_loss", {unlogged_loss_.sum, unlogged_loss_.positions}},
                       {"metrics_length", metrics_.flush()}});
  put_model(saved, "earlier_self", earlier_self_, architecture_);
  if (first_champion_) {
    put_model(saved, "first_champion", *first_champion_, architecture_);
  }
  return saved;
}

bool Arm::open(std::optional<SavedState> saved) {
  if (saved) {
    Json& fields = saved->fields;
    load_training(*saved);
    spent_ = from_record<Spent>(fields.at("spent"));
    spent_when_compared_ = from_record<Spent>(fields.at("spent_when_compared"));
    fall_began_ = from_record<Spent>(fields.at("fall_began"));
    unlogged_loss_ = {.sum = fields.at("unlogged_loss").at(0),
                      .positions = fields.at("unlogged_loss").at(1)};
    earlier_self_ = model_of(take_champion(*saved, "earlier_self", architecture_));
    if (trainer_->cycles() > 0) {
      first_champion_ = model_of(take_champion(*saved, "first_champion", architecture_));
    }
  }
  for (const Milestone& milestone : list_milestones(folder_.path())) {
    constexpr double rounding = 0.001;  // of the seconds in a file's name
    if (std::pair(milestone.games, milestone.seconds - rounding) >
        std::pair(spent_when_compared_.games, spent_when_compared_.train_seconds)) {
      fs::remove(milestone.file);
    }
  }
  return metrics_.open(saved ? saved->fields.at("metrics_length").get<std::uint64_t>() : 0,
                       spent_.train_seconds);
}

void Arm::step(const std::atomic<bool>& stop) {
  constexpr double longest_wait = 1.5;
  std::optional<SavedState> before;
  if (steps_are_slow_) {
    before = save_training();
  }
  workers_.interrupt_on(before ? &stop : nullptr);
  const double start = wall_clock();
  try {
    timed_step();
  } catch (const Interrupted&) {
    if (!before) {
      throw std::runtime_error(
          label_ +
          " could not save, since its step did not end. A resume repeats all since its last save");
    }
    load_training(*before);
  } catch (const Diverged& cause) {
    fail_as_diverged(cause);
  }
  steps_are_slow_ = wall_clock() - start > longest_wait;
  latest_champions_.run([&] { publish_latest(); });
}

/// Saves may be minutes apart, and whoever names the arm as a player wants it as it is now.
void Arm::publish_latest() const {
  try {
    replace_file(folder_ / latest_file_name, encode_model(model_of(trainer_->champion())),
                 Flush::to_system);
  } catch (const Diverged&) {  // NOLINT(bugprone-empty-catch)
    // The next save says so, and does not depend on the clock.
  }
}

void Arm::timed_step() {
  const auto cpu_clock = [&] {
    return workers_.cpu_clock() + population_->cpu_seconds_elsewhere() +
           trainer_->cpu_seconds_elsewhere();
  };
  const auto training_clock = [&] {
    return wall_clock() - population_->seconds_waited() - trainer_->seconds_waited();
  };
  const double wall_start = training_clock();
  const double cpu_start = cpu_clock();
  const double rate_share =
      config().decay.rate_share(spent(), config().budget_history, fall_began_);
  population_->set_rate_share(rate_share);
  trainer_->set_rate_share(rate_share);
  const std::uint64_t cycles_before = trainer_->cycles();
  const StepReport report = trainer_->step();
  {
    const std::scoped_lock lock(spent_mutex_);
    const double cpu = cpu_clock() - cpu_start;
    const double wall = training_clock() - wall_start;
    // No busy CPU is this slow: the process was suspended, and that is not training time.
    const bool was_suspended =
        wall > 1 + (20 * cpu) && !placement_.device.gpu && !config().workload().may_sleep;
    spent_.cpu_seconds += cpu;
    spent_.train_seconds += was_suspended ? cpu : wall;
    spent_.steps += 1;
    spent_.games += report.games;
    spent_.moves += report.moves;
    spent_.evaluations += report.evaluations;
  }
  unlogged_loss_ += report.loss;
  const std::optional<CycleKind>& cycle = config().trainer_kind().cycle;
  if (is_kept(spent_.steps)) {
    log("training", joined({{"loss", std::exchange(unlogged_loss_, {}).mean()}},
                           cycle ? Json::object() : trainer_->metrics()));
  }
  if (const std::uint64_t cycles = trainer_->cycles(); cycles > cycles_before) {
    if (cycles_before == 0) {
      first_champion_ = champion();
    }
    if (is_kept(cycles)) {
      log(cycle.value().noun, trainer_->metrics());
    }
  }
}

void Arm::fail_as_diverged(const Diverged& cause) const {
  throw std::runtime_error(
      fmt::format("{}{}after {}, {} loss or weights are huge or not finite. The model "
                  "of the last save is kept. Lower its learner.rate, which is {}{}",
                  label_, has_diverged_words, counted(spent().games, "game"), cause.whose,
                  config().learner().adam.rate, cause.other_remedy));
}

Model Arm::champion() const {
  try {
    return model_of(trainer_->champion());
  } catch (const Diverged& cause) {
    fail_as_diverged(cause);
  }
}

Model Arm::model_of(Champion champion) const {
  return {.architecture = std::move(champion.architecture).value_or(architecture_),
          .weights = std::move(champion.weights),
          .origin = {.program = "c4lab " C4LAB_VERSION,
                     .run = config().name,
                     .arm = name(),
                     .trainer = std::string(config().trainer),
                     .learner = std::string(config().learner().kind),
                     .backend = std::string(backend_names.of(placement_.backend)),
                     .seed = config().seed,
                     .games = champion.games,
                     .generation = champion.cycle}};
}

void Arm::note_comparison(const ArmDiagnosis& diagnosis, bool keep) {
  earlier_self_ = champion();
  spent_when_compared_ = spent_;
  if (keep) {
    log("diagnosis", record(diagnosis));
    const fs::path file = milestone_file(folder_.path(), spent_.games, spent_.train_seconds);
    fs::create_directory(file.parent_path());
    save_model(earlier_self_, file);
  }
}

void Arm::publish() const {
  save_model(champion(), folder_ / model_file_name);
  fs::remove(folder_ / latest_file_name);
  if (first_champion_) {
    save_model(*first_champion_, folder_ / first_champion_file_name);
  }
  if (const Json contents = trainer_->file_contents(); !contents.is_null()) {
    replace_file(folder_ / own_file_name(config().trainer_kind()), json_text(contents));
  }
}

void Arm::log(std::string_view event, const Json& fields) const {
  metrics_.append(joined(joined({{"event", event}}, record(spent())), fields));
}

void Arm::describe(ArmSummary& summary, const std::optional<ArmDiagnosis>& diagnosis) const {
  summary.name = name();
  summary.spent = spent();
  summary.warnings = warning().empty() ? std::vector<std::string>() : std::vector{warning()};
  summary.trainer = config().trainer;
  summary.learner = config().learner().kind;
  summary.device = this_machine().name_of(placement_.device);
  summary.backend = backend_names.of(placement_.backend);
  summary.precision = precision_names.of(placement_.device.precision);
  summary.model = model_file_name;
  summary.cycles = cycles();
  summary.share_used = std::min(1.0, share_used());
  summary.diagnosis = diagnosis;
  if (diagnosis) {
    summary.diagnosed_after = {spent_when_compared_.games,
                               std::min(1.0, config().budget.share_used(spent_when_compared_))};
  }
}

std::string Arm::warning() const {
  const std::string words = trainer_->warning();
  return words.empty() ? "" : label_ + ' ' + words;
}

std::optional<Cycles> Arm::cycles() const {
  const std::optional<CycleKind>& cycle = config().trainer_kind().cycle;
  return cycle ? std::optional(Cycles{cycle->noun, trainer_->cycles()}) : std::nullopt;
}

}  // namespace c4
