#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lab/config/draft.hpp"

namespace c4 {

inline constexpr std::string_view sweep_prefix = "sweep.";
inline constexpr std::size_t max_arms = 256;
inline constexpr std::size_t longest_arm_name = 64;

/// An arm, with one value for each key that it sweeps.
struct Variant {
  std::string family;  ///< the arm's name in the config
  std::string name;
  Draft draft;
  std::map<std::string, std::string> swept;
  std::vector<std::pair<std::string, std::string>> labels;  ///< those keys and values, for its name

  /// Whether they have the same value for each key that both sweep.
  [[nodiscard]] bool agrees_with(const Variant& other) const;
};

/// Each variant with each of the values. The key of `values` is the one to sweep.
std::vector<Variant> sweep(std::span<const Variant> variants, const Setting& values);

/// Names one family's variants as "genetic-population-8". If those names are too long or not
/// distinct, it leaves out the keys, and after that cuts and numbers them.
void name_variants(std::span<Variant> variants);

}  // namespace c4
