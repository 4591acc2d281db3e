#include "lab/run/users_code.hpp"

#include <map>
#include <set>

#include <fmt/ranges.h>

#include "base/json.hpp"
#include "base/loans.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/options.hpp"
#include "lab/store/players.hpp"

namespace c4 {

void require_functions(const Plan& plan, Console& console) {
  std::set<std::string> missing;
  std::set<std::string> changed;
  std::map<std::string, std::string> stands_for;  // so that one loan cannot pass for two functions
  for (const Option& option : all_options()) {
    for (const ArmPlan& arm : option.is_lent ? plan.arms : std::span<const ArmPlan>()) {
      const Json name = Json::parse(option.write(arm.config), nullptr, /*allow_exceptions=*/false);
      if (!name.is_string()) {
        continue;
      }
      const std::string words = fmt::format("{} for {}", quote(bare_name(name)), option.key);
      if (const std::optional<Lent> found = find_loan(name);
          !found ||
          stands_for.try_emplace(found->name, name).first->second != name.get<std::string>()) {
        missing.insert(words);
      } else if (found->name != name.get<std::string>()) {
        changed.insert(words);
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
  for (const std::string& words : changed) {
    console.warn(fmt::format("the code of {} has changed since the run began.", words));
  }
}

void require_consent(const Plan& stored, std::span<const std::string> named) {
  for (const auto& [arm, name] : outside_pairs(stored)) {
    if (!contains(named, name) && is_code(name)) {
      throw InputError(
          "this run's opponent {:?} is code, which a run's folder cannot start by itself. If you "
          "trust it, resume with --trust and that name; or change compare.against with --set",
          name);
    }
  }
}

}  // namespace c4
