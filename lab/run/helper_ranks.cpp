#include "lab/run/helper_ranks.hpp"

#include "base/ranks.hpp"
#include "lab/config/config_text.hpp"
#include "lab/config/plan.hpp"
#include "lab/run/placement.hpp"

namespace c4 {

std::unique_ptr<Population> make_population(const ArmPlan& arm, const RankShare& share,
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
  for (const int helper : share.helpers) {
    ranks().send(helper, config_yaml(settled));
  }
  return share.helpers.empty() ? std::move(own) : spread_population(std::move(own), share);
}

void help(int leader) {
  for (std::string yaml; !(yaml = ranks().receive(leader)).empty();) {
    const ArmPlan arm = read_plan(yaml, "the leader's config").arms.front();
    Workers workers(threads_or_all_cores(arm.config.threads));
    serve_population(*make_population(arm, {}, workers), workers, leader);
  }
}

void dismiss(std::span<const int> helpers) {
  for (const int helper : helpers) {
    ranks().send(helper, "");
  }
}

}  // namespace c4
