#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/workers.hpp"

namespace c4 {

/// Halves the items around their median until each thread has a part, and then sorts the parts.
template <class Item>
void sort_with(Workers& workers, std::span<Item> items) {
  constexpr std::size_t worth_sharing = 10'000;
  std::vector parts{items};
  while (std::ssize(parts) < workers.threads() && parts[0].size() > worth_sharing) {
    std::vector<std::span<Item>> halves(2 * parts.size());
    workers.for_each(parts.size(), [&](std::size_t i) {
      const std::size_t middle = parts[i].size() / 2;
      std::ranges::nth_element(parts[i], parts[i].begin() + middle);
      halves[2 * i] = parts[i].first(middle);
      halves[(2 * i) + 1] = parts[i].subspan(middle);
    });
    parts = std::move(halves);
  }
  workers.for_each(parts.size(), [&](std::size_t i) { std::ranges::sort(parts[i]); });
}

}  // namespace c4
