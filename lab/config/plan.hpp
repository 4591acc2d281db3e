#pragma once

#include <optional>
#include <span>
#include <string>

#include "lab/config/config.hpp"
#include "lab/config/draft.hpp"
#include "lab/config/expand.hpp"

namespace c4 {

/// Finds the players that a config names. Both throw InputError if there is none.
struct PlayerLookup {
  std::function<std::shared_ptr<const Model>(const std::string& name)> model;
  std::function<void(const std::string& name)> require_player;
};

struct Resolved {
  Plan plan;
  std::vector<Draft> drafts;  ///< for each arm, to say where its keys were set
};

/// The third step from a config to a plan: texts become values, and defaults fill in the rest.
Resolved resolve(const Outline& outline);

/// The last step from a config to a plan. Throws InputError unless its keys agree with each other.
void check(const Resolved& resolved, const Outline& outline, const PlayerLookup& players);

/// Expands, resolves and checks a config that has been read. Throws InputError, naming the key and
/// where it was set, unless the config can run. The players that a stored config names are not
/// looked up, since they need not be there any more.
Plan make_plan(const ConfigSource& source, RunKind kind, const PlayerLookup& players = {});

/// The plan of a resolved config.
Plan read_plan(const std::string& yaml, std::string_view source);

/// Why `device: auto` should keep to the CPU though there is a GPU, if it should.
std::optional<std::string> objection_to_a_gpu(const Config& config);

/// If one arm keeps to the CPU, tells the others, since a GPU would make their race unfair.
void share_objections(std::span<ArmPlan> arms);

}  // namespace c4
