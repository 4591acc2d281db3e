#include "lab/output/verdict_text.hpp"

#include "lab/output/findings.hpp"

namespace c4 {

std::vector<std::string> findings_of(const Comparison& comparison) {
  std::vector<std::string> findings;
  for (const ArmDiagnosis& arm : comparison.diagnoses) {
    if (arm.rating) {
      findings.push_back(arm.name + ' ' + describe(*arm.rating));
    }
    findings.push_back(arm.name + ' ' + describe(arm));
    findings.push_back(arm.name + ' ' + describe(arm.habits));
    if (arm.against_first_champion) {
      findings.push_back(describe(*arm.against_first_champion, arm.name, "its first champion"));
    }
  }
  if (const auto& match = comparison.match) {
    findings.push_back(describe(match->result, match->pair.a, match->pair.b));
  }
  return findings;
}

std::string verdict_of(const Comparison& comparison) {
  const auto& match = comparison.match;
  return match ? verdict(match->result.elo, match->pair.a, match->pair.b) : inconclusive;
}

std::string headline_of(const Comparison& comparison) {
  if (const auto& match = comparison.match) {
    return verdict_sentence(match->result, match->pair.a, match->pair.b);
  }
  return comparison.diagnoses.empty() ? "There has been no comparison yet."
                                      : findings_of(comparison).front() + '.';
}

}  // namespace c4
