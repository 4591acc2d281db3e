#include "lab/experiment/verdict.hpp"

#include <cmath>
#include <iostream>

#include "lab/config/arm_pairs.hpp"
#include "lab/output/findings.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// A match between players that differ by so many Elo.
MatchResult simulated_match(double elo, std::uint64_t pairs, Rng& rng) {
  const double chance = 1 / (1 + std::pow(10, -elo / 400));
  MatchResult match{.distinct_pairs = pairs};
  for (std::uint64_t pair = 0; pair < match.distinct_pairs; ++pair) {
    ++match.pairs.at((rng.uniform() < chance ? 2 : 0) + (rng.uniform() < chance ? 2 : 0));
  }
  match.elo = estimate_elo(match.pairs, match.distinct_pairs);
  return match;
}

std::vector<ArmPlan> numbered_arms(int count) {
  std::vector<ArmPlan> arms(count);
  for (int arm = 0; arm < count; ++arm) {
    arms[arm].name = std::to_string(arm);
  }
  return arms;
}

struct Simulation {
  int arms = 2;
  int seeds = 10;
  int pairs = 100;       ///< of games in a match
  double luck = 60;      ///< the deviation of a trained model's strength
  double collapses = 0;  ///< the share of models that are 400 Elo weaker than that
  double lead = 0;       ///< of the first arm

  [[nodiscard]] bool has_a_verdict(Rng rng) const {
    std::vector<std::pair<ArmPair, std::vector<MatchResult>>> comparisons;
    for (const ArmPair& pair : compared_arms(numbered_arms(arms))) {
      comparisons.push_back({pair, {}});
    }
    for (int seed = 0; seed < seeds; ++seed) {
      std::vector<double> strength(arms);
      for (double& elo : strength) {
        const double draw = rng.uniform(1e-9, 1);
        elo = (luck * normal_reach(draw) * (rng.below(2) == 0 ? 1 : -1)) -
              (rng.uniform() < collapses ? 400 : 0);
      }
      strength[0] += lead;
      for (auto& [pair, matches] : comparisons) {
        matches.push_back(
            simulated_match(strength[std::stoi(pair.a)] - strength[std::stoi(pair.b)], pairs, rng));
      }
    }
    return std::ranges::any_of(comparisons, [&](const auto& one) {
      return judge(one.first, one.second, seeds, comparisons.size()).verdict != inconclusive;
    });
  }

  /// The share of simulated studies in which any comparison names a winner.
  [[nodiscard]] double verdict_rate(int studies) const {
    int count = 0;
    for (int study = 0; study < studies; ++study) {
      count += has_a_verdict(Rng(study)) ? 1 : 0;
    }
    std::cout << fmt::format("{} arms, {} seeds, luck {}, collapses {}, lead {}: {} of {}\n", arms,
                             seeds, luck, collapses, lead, count, studies);
    return static_cast<double>(count) / studies;
  }
};

TEST(Verdict, EqualMethodsRaiseAFalseAlarmInAboutOneStudyInTwenty) {
  EXPECT_NEAR(Simulation{}.verdict_rate(4000), 0.05, 0.01);
  EXPECT_NEAR(Simulation{.arms = 4}.verdict_rate(2000), 0.045, 0.012);
  EXPECT_NEAR(Simulation{.collapses = 0.2}.verdict_rate(2000), 0.045, 0.012);
  // These are cautious: the spread is never taken to be less than the matches' noise.
  EXPECT_LT(Simulation{.seeds = 3}.verdict_rate(2000), 0.055);
  EXPECT_LT(Simulation{.luck = 0}.verdict_rate(1000), 0.055);
  // One seed says nothing about luck, only about the models.
  EXPECT_NEAR((Simulation{.arms = 4, .seeds = 1, .pairs = 1000, .luck = 0}.verdict_rate(2000)),
              0.05, 0.015);
}

TEST(Verdict, ARealLeadIsFound) { EXPECT_GT(Simulation{.lead = 100}.verdict_rate(500), 0.8); }

TEST(Verdict, TheReachOfAnIntervalIsThatOfTheTables) {
  EXPECT_NEAR(student_reach(0.05, 1), 12.706, 0.001);
  EXPECT_NEAR(student_reach(0.001, 9), 4.781, 0.001);
  EXPECT_NEAR(student_reach(0.05, 999), 1.962, 0.001);
  EXPECT_NEAR(normal_reach(0.05), deviations_95, 1e-12);
}

TEST(Verdict, TheStrongestArmHasBeatenAllOthersAtLeastThroughOthers) {
  const std::vector<ArmPlan> arms = numbered_arms(3);
  const auto strongest = [&](const char* first, const char* second, const char* third) {
    return strongest_arm(
        arms, std::vector<Judgement>{
                  {{"1", "0"}, {}, first}, {{"2", "0"}, {}, second}, {{"2", "1"}, {}, third}});
  };
  EXPECT_EQ(strongest(inconclusive, "2", "2"), "2");
  EXPECT_EQ(strongest("1", inconclusive, "2"), "2");
  EXPECT_EQ(strongest("1", "2", inconclusive), inconclusive);
  EXPECT_EQ(strongest("1", "0", "2"), inconclusive);
}

}  // namespace
}  // namespace c4
