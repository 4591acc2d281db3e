#include <utility>

#include <fmt/format.h>

#include "base/ranks.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/ranks.hpp"
#include "lab/run/run.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/store/starting_models.hpp"
#include "lab/study/jobs.hpp"
#include "lab/study/runner.hpp"

namespace c4 {
namespace {

const std::string& own_build() {
  static const std::string digest = digest_of(std::array{std::string("/proc/self/exe")});
  return digest;
}

Team own_team(const Plan& plan) {
  const int jobs = plan.is_study() ? static_cast<int>(jobs_of(plan).size()) : 1;
  return team_of(this_launch().rank, jobs, this_launch().size);
}

}  // namespace

Ending lead_launch(RunStart start, Context& context) {
  if (context.owns_process) {
    use_one_heap_for(start.plan);
  }
  keep_starting_models(start.plan, start.folder.path());
  if (!start.folder.is_locked()) {
    context.warn(fmt::format(
        "{} is on a file system with no locks. A second process that resumes it is not refused, "
        "and stops this one.",
        start.folder.name().string()));
  }
  if (const auto warning = disk_warning(rough_disk_use(start.plan), start.folder.name())) {
    context.warn(*warning);
  }
  if (start.plan.is_study()) {
    for (const Change& change : start.changes) {
      context.say(describe(change));
    }
  }
  const int size = this_launch().size;
  for (int rank = 1; rank < size; ++rank) {
    ranks().send(rank, plan_yaml(start.plan));
    ranks().send(rank, own_build());
    ranks().send(rank, json_text(start.plan.first_pair));
    ranks().send(rank, fs::absolute(start.folder.name()).string());
  }
  const Team team = own_team(start.plan);
  Ending ending = start.plan.is_study() ? lead_study(start.plan, start.folder, team, context)
                                        : run(std::move(start), {.helpers = team.helpers}, context);
  if (size > 1) {
    dismiss(team.helpers);
    ranks().finish();
  }
  return ending;
}

void call_off_launch() {
  for (int rank = 1; rank < this_launch().size; ++rank) {
    ranks().send(rank, "");
  }
  if (this_launch().size > 1) {
    ranks().finish();
  }
}

void join_launch(Context& context) {
  const Launch launch = this_launch();
  const std::string config = ranks().receive(0);
  if (config.empty()) {
    ranks().finish();
    return;
  }
  if (ranks().receive(0) != own_build()) {
    throw InputError(
        "rank {} runs another build of c4lab than rank 0, and would misread its messages",
        launch.rank);
  }
  Plan plan = read_plan(config, "the job's config");
  Json::parse(ranks().receive(0)).get_to(plan.first_pair);
  const fs::path folder = ranks().receive(0);
  const Team team = own_team(plan);
  if (launch.rank == team.leader) {
    if (!is_run(folder)) {
      throw std::runtime_error(
          fmt::format("rank {} cannot see {}; a study needs a shared file system", launch.rank,
                      folder.string()));
    }
    use_one_heap_for(plan);
    read_starting_models(plan, folder, context);
    const TeamResult result =
        run_share_of_study(plan, HeldFolder(folder, HeldFolder::Role::guest), team, context);
    dismiss(team.helpers);
    ranks().send(0, json_text(result));
  } else {
    help(team.leader, folder);
  }
  ranks().finish();
}

}  // namespace c4
