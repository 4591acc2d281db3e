#pragma once

#include <deque>
#include <string>
#include <vector>

#include "lab/output/findings.hpp"
#include "lab/run/arm.hpp"
#include "lab/run/opponents.hpp"

namespace c4 {

/// What a comparison found, as records and in words.
struct Comparison {
  Json diagnoses = Json::object();  ///< by arm
  Json match;                       ///< the second arm against the first; null with one arm
  std::string verdict = inconclusive;
  std::string headline = "There has been no comparison yet.";
  std::vector<std::string> findings;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, diagnoses, match, verdict, headline, findings)

/// Measures the arms' champions, outside the budget and with no effect on training.
Comparison compare_arms(const std::deque<Arm>& arms, const MatchSettings& matches,
                        Workers& workers);

/// Brings the matches against the arms' other opponents up to date with their configs, and returns
/// whether that changed anything.
bool meet_opponents(Comparison& found, const std::deque<Arm>& arms, const Opponents& opponents,
                    const MatchSettings& matches, Workers& workers);

}  // namespace c4
