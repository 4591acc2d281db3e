#include "lab/experiment/users_code.hpp"

#include <map>
#include <set>

#include "base/json.hpp"
#include "base/user_code.hpp"
#include "genetic/settings.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// Empty unless the key names a function.
std::string function_in(const Config& config, const Option& option) {
  const Json name = option.is_function ? Json::parse(option.write(config), nullptr, false) : Json();
  return name.is_string() ? name.get<std::string>() : "";
}

/// A weighted sum of the changes that it makes to fixed weights of the arm's network.
std::string digest_of(const Mutation& mutate, const std::string& called, const Config& config) try {
  Tensors parent = without_buffers(zero_tensors(config.architecture()));
  Rng rng;
  for (auto& [name, tensor] : parent) {
    std::ranges::generate(tensor.values, [&] { return static_cast<float>(rng.uniform(-1, 1)); });
  }
  const auto digest = [&] {
    double sum = 0;
    for (const auto& [name, tensor] : mutate(parent, Rng())) {
      Rng weights = Rng().stream(name);
      for (std::size_t i = 0; i < tensor.values.size(); ++i) {
        sum += weights.uniform(-1, 1) * (tensor.values[i] - parent.at(name).values[i]);
      }
    }
    return fmt::format("{:.4e}", sum);
  };
  const std::string first = digest();
  return first == digest() ? first : "varies-" + called.substr(called.rfind('#') + 1);
} catch (const std::exception&) {
  return "";  // its first child will end the run with that error
}

}  // namespace

Plan with_user_code(Plan plan, const Context& context) {
  for (ArmPlan& arm : plan.arms) {
    arm.config.of<UserCode>() = context.code;
  }
  std::set<std::string> missing;
  std::map<std::string, std::string> stands_for;  // so that one function cannot pass for two
  for (const Option& option : all_options()) {
    for (ArmPlan& arm : plan.arms) {
      const std::string name = function_in(arm.config, option);
      const std::string wanted = without_arms_digest(name);
      const std::optional<std::string> found = context.code.name_for(name);
      if (found && stands_for.try_emplace(*found, wanted).first->second == wanted) {
        const auto mutation = context.code.find<Mutation>(found);
        const bool has_children = mutation && why_idle(option, arm.config).empty();
        const Setting now{
            .values = {*found +
                       (has_children ? '/' + digest_of(*mutation, *found, arm.config) : "")}};
        option.read(arm.config, now);
        if (function_in(plan.base, option) == name) {
          option.read(plan.base, now);
        }
      } else if (!name.empty()) {
        missing.insert(fmt::format("{} for {}", quote(bare_name(name)), option.key));
      }
    }
  }
  if (!missing.empty()) {
    throw InputError(
        "this run trains with functions from Python, which its files do not hold: {}. Pass the "
        "same ones from Python, as in c4lab.resume(folder, trainer=...), with network=, reward= "
        "and mutate= likewise, or where arms have their own, by their keys in its settings",
        fmt::join(missing, ", "));
  }
  // The config keeps this number, so that the run can be read without the class.
  for (ArmPlan& arm : plan.arms) {
    if (const auto trainer = users_trainer(arm.config)) {
      const Setting members{.values = {std::to_string(trainer->members(arm.config))}};
      option_named(members_key).read(arm.config, members);
      if (plan.kind == RunKind::train) {
        option_named(members_key).read(plan.base, members);
      }
    }
  }
  return plan;
}

void require_own_functions(const Plan& run, std::span<const Setting> functions) {
  for (const Setting& given : functions) {
    if (std::ranges::none_of(run.arms, [&](const ArmPlan& arm) {
          return function_of(function_in(arm.config, option_named(given.key))) ==
                 function_of(given.values.at(0));
        })) {
      throw InputError(
          "{} is not this run's {}. Resuming needs the same functions that the run began with, and "
          "its {} names them",
          bare_name(given.values[0]), given.key, config_file_name);
    }
  }
}

void require_same_functions(const Plan& run, const Plan& now) {
  for (const Option& option : all_options()) {
    for (std::size_t i = 0; i < std::min(run.arms.size(), now.arms.size()); ++i) {
      const std::string was = function_in(run.arms[i].config, option);
      const std::string is = function_in(now.arms[i].config, option);
      if (function_of(was) == function_of(is) && !is_same_function(was, is)) {
        throw InputError(
            "{} has changed: it does not do what this run's {} did. Pass the one that the run "
            "began with{}",
            quote(bare_name(is)), option.key,
            run.is_study() ? ", since all of a study's jobs must train alike"
                           : ", or call c4lab.resume with allow_changes=True");
      }
    }
  }
}

void require_same_networks(const Plan& plan, const fs::path& folder) {
  for (std::size_t number = 0; const ArmPlan& arm : plan.arms) {
    const std::optional<std::string>& module = arm.config.of<NetworkSource>().module;
    const fs::path place = folder / job_folder(plan, folder, {0, number++});
    const std::optional<Model> model = module ? whole_model(place / model_file_name) : std::nullopt;
    if (model && !has_shapes_of(model->weights, arm.config.architecture())) {
      throw InputError(
          "this is not the run's network: {} has other tensors than its model. Pass the network "
          "that the run began with",
          quote(bare_name(*module)));
    }
  }
}

void require_trust(const Plan& plan, Context& context) {
  std::set<std::string> seen;
  for (const auto& [arm, name] : outside_pairs(plan)) {
    if (seen.insert(name).second && is_code(name) && !context.trusts(name)) {
      throw InputError(
          "the opponent {:?} is code, which a config or a run's folder cannot start by itself. If "
          "you trust it, name it in {}",
          name, context.argument("--trust"));
    }
  }
}

}  // namespace c4
