#pragma once

#include <map>
#include <span>

#include "genetic/lineage.hpp"

namespace c4 {

/// The lines that lead from the founders to the living. Lines that died out are forgotten. A long
/// line keeps every second ancestor, then every fourth, and so on, so its size has a bound.
class Ancestry {
 public:
  static constexpr std::uint64_t most_in_a_line = 256;

  void add(const Lineage& member);
  void keep_lines_of(std::span<const std::uint64_t> ids);
  /// Null if it is forgotten.
  [[nodiscard]] const Lineage* find(std::uint64_t id) const;
  /// From the founder to this member, as lineage.json has it.
  [[nodiscard]] Json line_of(std::uint64_t id) const;

  [[nodiscard]] Json save() const;
  void load(const Json& saved);

 private:
  struct Ancestor {
    Lineage lineage;
    std::optional<std::uint64_t> forebear;  ///< the nearest that is kept
  };

  std::map<std::uint64_t, Ancestor> kept_;
};

}  // namespace c4
