#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lab/config/draft.hpp"

namespace c4 {

inline constexpr std::string_view sweep_prefix = "sweep.";
inline constexpr std::size_t max_arms = 256;

/// An arm, with one value for each key that it sweeps.
struct Variant {
  std::string family;  ///< the arm's name in the config
  std::string name;
  Draft draft;
  std::map<std::string, std::string> swept;

  /// Whether they have the same value for each key that both sweep.
  [[nodiscard]] bool agrees_with(const Variant& other) const;
};

/// Each variant with each of the values. The key of `values` is the one to sweep.
std::vector<Variant> sweep(std::span<const Variant> variants, const Setting& values);

}  // namespace c4
