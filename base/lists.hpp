#pragma once

#include <algorithm>
#include <functional>
#include <vector>

/// What C++23 has for ranges and C++20 lacks.
namespace c4 {

template <class Of = std::identity>
bool contains(const auto& items, const auto& wanted, Of of = {}) {
  return std::ranges::find(items, wanted, of) != std::ranges::end(items);
}

/// Called in the items' order.
auto mapped(const auto& items, const auto& function) {
  std::vector<std::decay_t<std::invoke_result_t<decltype(function), decltype(*items.begin())>>> all;
  std::ranges::transform(items, std::back_inserter(all), std::cref(function));
  return all;
}

void append(auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); }

}  // namespace c4
