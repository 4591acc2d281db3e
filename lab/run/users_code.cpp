#include "lab/run/users_code.hpp"

#include <map>
#include <set>

#include "base/json.hpp"
#include "base/loans.hpp"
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
  const Json name = option.is_lent ? Json::parse(option.write(config), nullptr, false) : Json();
  return name.is_string() ? name.get<std::string>() : "";
}

/// A weighted sum of the changes that it makes to fixed weights of the arm's network.
std::string digest_of(const Mutation& mutate, const std::string& loan, const Config& config) try {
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
  return first == digest() ? first : "varies-" + loan.substr(loan.rfind('#') + 1);
} catch (const std::exception&) {
  return "";  // its first child will end the run with that error
}

}  // namespace

Plan with_lent_functions(Plan plan) {
  std::set<std::string> missing;
  std::map<std::string, std::string> stands_for;  // so that one loan cannot pass for two functions
  for (const Option& option : all_options()) {
    for (ArmPlan& arm : plan.arms) {
      const std::string name = function_in(arm.config, option);
      const std::optional<Lent> found = name.empty() ? std::nullopt : find_loan(name);
      if (found &&
          stands_for.try_emplace(found->name, loan_in(name)).first->second == loan_in(name)) {
        const auto* mutation = std::any_cast<Mutation>(&found->thing);
        const bool has_children = mutation != nullptr && why_idle(option, arm.config).empty();
        const Setting now{
            .values = {found->name +
                       (has_children ? '/' + digest_of(*mutation, found->name, arm.config) : "")}};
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
        "same "
        "ones from Python, as in c4lab.resume(folder, network=..., reward=..., mutate=...), or "
        "where arms have their own, by their keys in its settings",
        fmt::join(missing, ", "));
  }
  return plan;
}

void require_same_functions(const Plan& run, const Plan& now) {
  for (const Option& option : all_options()) {
    for (std::size_t i = 0; i < std::min(run.arms.size(), now.arms.size()); ++i) {
      const std::string was = function_in(run.arms[i].config, option);
      const std::string is = function_in(now.arms[i].config, option);
      if (without_digest(was) == without_digest(is) && !is_same_function(was, is)) {
        throw InputError(
            "{} has changed: it gives other answers than this run's {} did. Pass the one that the "
            "run began with{}",
            quote(bare_name(is)), option.key,
            run.is_study() ? ", since all of a study's jobs must train alike"
                           : ", or call c4lab.resume with allow_changes=True");
      }
    }
  }
}

void require_same_networks(const Plan& plan, const fs::path& folder) {
  for (const ArmPlan& arm : plan.arms) {
    const std::optional<std::string>& module = arm.config.of<NetworkSource>().module;
    const fs::path place = plan.is_study() ? seed_folder(folder, 0) : folder;
    const std::optional<Model> model =
        module ? whole_model(place / arm_subfolder(plan, arm) / model_file_name) : std::nullopt;
    if (model && !has_shapes_of(model->weights, arm.config.architecture())) {
      throw InputError(
          "this is not the run's network: {} has other tensors than its model. Pass the network "
          "that the run began with",
          quote(bare_name(*module)));
    }
  }
}

void require_trust(const Plan& plan, const Consent& consent) {
  std::set<std::string> seen;
  for (const auto& [arm, name] : outside_pairs(plan)) {
    if (seen.insert(name).second && is_code(name) && !consent.trusts(name)) {
      throw InputError(
          "the opponent {:?} is code, which a config or a run's folder cannot start by itself. If "
          "you trust it, add --trust and that name, or in Python trust=",
          name);
    }
  }
}

}  // namespace c4
