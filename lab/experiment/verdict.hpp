#pragma once

#include "arena/matches/match.hpp"
#include "lab/config/arm_pairs.hpp"

namespace c4 {

inline constexpr const char* inconclusive = "inconclusive";

/// The name of the stronger side, or `inconclusive` if the interval includes zero.
std::string verdict(const Elo& elo, std::string_view a, std::string_view b);

/// What a run may claim about a pair.
struct Judgement {
  ArmPair pair;
  std::optional<Elo> elo;  ///< none until two seeds have played, if the run has as many
  std::string verdict;     ///< the stronger arm, or `inconclusive`
};

/// From the pair's match in each seed that has played it. Its interval may miss with a chance of 5%
/// over the number of `comparisons` (Bonferroni), so that the chance of any false verdict among
/// them is at most 5%.
Judgement judge(const ArmPair& pair, std::span<const MatchResult> matches, int seeds,
                std::size_t comparisons);

/// The arm that has lost no comparison and beaten every other, itself or through arms that it has
/// beaten. If there is none, `inconclusive`.
std::string strongest_arm(std::span<const ArmPlan> arms, std::span<const Judgement> judgements);

}  // namespace c4
