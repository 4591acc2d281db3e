#include "base/ranks.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/experiment/runner.hpp"
#include "lab/job/memory.hpp"
#include "lab/store/starting_models.hpp"

namespace c4 {
namespace {

std::string own_build() { return digest_of(std::array{std::string("/proc/self/exe")}); }

/// A helper's whole life: it serves its leader's job, until it gets an empty config.
void help(int leader, const fs::path& folder, Context& context) {
  for (std::string yaml; !(yaml = ranks().receive(leader)).empty();) {
    Plan plan = read_plan(yaml, "the leader's config");
    read_starting_models(plan, folder, context);
    const ArmPlan& arm = plan.arms.front();
    Workers workers(threads_or_all_cores(arm.config.threads));
    serve_population(*make_population(arm, {}, workers), workers, leader);
  }
}

void leave(std::span<const int> dismissed) {
  for (const int rank : dismissed) {
    ranks().send(rank, "");
  }
  if (this_launch().size > 1) {
    ranks().finish();
  }
}

}  // namespace

Ending lead_launch(const RunStart& start, const Renderers& renderers, Context& context) {
  const auto& [plan, folder, changes] = start;
  if (context.owns_process) {
    use_one_heap_for(plan);
  }
  keep_starting_models(plan, folder.path());
  if (plan.is_study()) {
    arrange_first_seed(plan, folder.path(), context);
  }
  const std::vector<Team> teams = teams_of(plan, this_launch().size);
  announce(start, teams, context);
  for (int rank = 1; rank < this_launch().size; ++rank) {
    ranks().send(rank, plan_yaml(plan));
    ranks().send(rank, own_build());
    ranks().send(rank, fs::absolute(folder.name()).string());
  }
  Ending ending = run_team(plan, folder, teams, renderers, context);
  leave(teams.front().helpers);
  return ending;
}

void call_off_launch() {
  std::vector<int> others(this_launch().size - 1);
  std::iota(others.begin(), others.end(), 1);
  leave(others);
}

void join_launch(const Renderers& renderers, Context& context) {
  const int rank = this_launch().rank;
  const std::string config = ranks().receive(0);
  if (config.empty()) {
    leave({});
    return;
  }
  if (ranks().receive(0) != own_build()) {
    throw InputError(
        "rank {} runs another build of c4lab than rank 0, and would misread its messages", rank);
  }
  Plan plan = read_plan(config, "the job's config");
  const fs::path folder = ranks().receive(0);
  const std::vector<Team> teams = teams_of(plan, this_launch().size);
  if (rank >= std::ssize(teams)) {
    for (int leader = 0; leader < std::ssize(teams); ++leader) {
      if (contains(teams[leader].helpers, rank)) {
        help(leader, folder, context);
      }
    }
    leave({});
    return;
  }
  if (!is_run(folder)) {
    throw std::runtime_error(fmt::format(
        "rank {} cannot see {}; an experiment needs a shared file system", rank, folder.string()));
  }
  use_one_heap_for(plan);
  read_starting_models(plan, folder, context);
  run_team(plan, HeldFolder(folder, HeldFolder::Role::guest), teams, renderers, context);
  leave(teams[rank].helpers);
}

}  // namespace c4
