#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arena/matches/match.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/config.hpp"

/// From the seeds' matches to what a study may claim.
namespace c4 {

/// A pair of arms, and its match in each seed that has played it.
struct Evidence {
  ArmPair pair;
  std::vector<MatchResult> matches;
};

struct Judgement {
  std::optional<Elo> elo;  ///< none until two seeds have finished, if the study has as many
  std::string verdict;     ///< the stronger arm, or `inconclusive`
};

/// Each interval may miss with a chance of 5% over their number (Bonferroni), so that the chance of
/// any false verdict among them is at most 5%.
std::vector<Judgement> judge(std::span<const Evidence> comparisons, int seeds);

/// The arm that has lost no comparison and beaten every other, itself or through arms that it has
/// beaten. If there is none, `inconclusive`.
std::string strongest_arm(std::span<const ArmPlan> arms, std::span<const Evidence> comparisons,
                          std::span<const Judgement> judgements);

}  // namespace c4
