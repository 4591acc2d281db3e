#pragma once

#include <map>

#include "arena/matches/match.hpp"
#include "base/lists.hpp"

namespace c4::cli {

/// The pairs of a match that have ended, to hand over if it is stopped.
class MatchSoFar {
 public:
  void add(std::span<const SeatedGame> pairs) { batches_[pairs.data()] = pairs; }

  [[nodiscard]] bool is_empty() const { return batches_.empty(); }

  /// In the match's order.
  [[nodiscard]] std::vector<SeatedGame> games() const {
    std::vector<SeatedGame> all;
    for (const auto& [place, pairs] : batches_) {
      append(all, pairs);
    }
    return all;
  }

  [[nodiscard]] MatchResult result(const MatchSettings& settings) const {
    MatchResult match = score_pairs(games());
    match.opening_plies = opening_plies_of(settings);
    return match;
  }

 private:
  std::map<const SeatedGame*, std::span<const SeatedGame>> batches_;
};

}  // namespace c4::cli
