#pragma once

#include <any>
#include <concepts>
#include <map>
#include <typeindex>

namespace c4 {

/// A config as structs of settings, one of each type. So code can have settings of its own, in a
/// config that has never heard of them. A part that nobody has set has its defaults.
class ConfigParts {
 public:
  template <class Part>
  [[nodiscard]] Part& of() {
    if constexpr (std::derived_from<Part, ConfigParts>) {
      return static_cast<Part&>(*this);
    } else {
      return std::any_cast<Part&>(parts_.try_emplace(typeid(Part), Part{}).first->second);
    }
  }

  template <class Part>
  [[nodiscard]] const Part& of() const {
    if constexpr (std::derived_from<Part, ConfigParts>) {
      return static_cast<const Part&>(*this);
    } else {
      static const Part defaults{};
      const auto part = parts_.find(typeid(Part));
      return part == parts_.end() ? defaults : std::any_cast<const Part&>(part->second);
    }
  }

 private:
  std::map<std::type_index, std::any> parts_;
};

}  // namespace c4
