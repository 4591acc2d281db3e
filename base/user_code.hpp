#pragma once

#include <any>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace c4 {

/// What one call brings and no file holds: functions, networks and players. Configs and commands
/// name them. A function's name is NAME(ARGUMENTS)#ROLE#DIGEST, where the digest is of its answers.
class UserCode {
 public:
  /// Returns its name, which gets a number if it is taken.
  template <class Thing>
  std::string add(const std::string& name, Thing thing) {
    return add_any(name, std::make_shared<const Thing>(std::move(thing)));
  }

  /// The name under which this is here: its own, or else that of another version of the function.
  [[nodiscard]] std::optional<std::string> name_for(const std::string& name) const;

  /// Null unless a thing of this type answers to the name.
  template <class Thing>
  [[nodiscard]] std::shared_ptr<const Thing> find(const std::optional<std::string>& name) const {
    const auto* thing = std::any_cast<std::shared_ptr<const Thing>>(find_any(name));
    return thing != nullptr ? *thing : nullptr;
  }

 private:
  std::string add_any(const std::string& name, std::any thing);
  [[nodiscard]] const std::any* find_any(const std::optional<std::string>& name) const;

  std::vector<std::string> names_;
  std::vector<std::any> things_;
};

/// NAME#ROLE, which all versions of a function share.
std::string function_of(const std::string& name);

/// A config may add /DIGEST to a function's name, for one whose answers depend on the arm.
inline std::string without_arms_digest(const std::string& name) {
  return name.substr(0, name.find('/', name.rfind('#')));
}

/// Whether both names are of one function that gives the same answers, as far as they tell.
bool is_same_function(const std::string& one, const std::string& other);

/// NAME(ARGUMENTS), for people.
inline std::string bare_name(const std::string& name) { return name.substr(0, name.find('#')); }

}  // namespace c4
