#pragma once

#include <bit>
#include <cmath>

#include "lab/config/expand.hpp"
#include "lab/config/plan.hpp"
#include "lab/context.hpp"

namespace c4 {

/// One arm with one draw from its ranges.
struct Candidate {
  std::string arm;
  std::string name;
  std::vector<Setting> values;
};

/// What a config asks `tune` to do. Each arm that has ranges gets the same number of trials. Each
/// round trains the better half of them again from the start, on twice the budget, and the last
/// round has the config's own.
class Search {
 public:
  /// Throws InputError unless every trial can run.
  Search(const ConfigSource& source, Context& context);

  [[nodiscard]] const Plan& untuned() const { return untuned_; }
  [[nodiscard]] std::span<const Candidate> candidates() const { return candidates_; }
  /// Of each trial in each round.
  [[nodiscard]] int seeds() const { return seeds_; }
  [[nodiscard]] int rounds() const { return std::bit_width(static_cast<unsigned>(trials_ - 1)); }
  /// One arm's. Rounds count from 0.
  [[nodiscard]] int trials_in(int round) const { return ((trials_ - 1) >> round) + 1; }
  [[nodiscard]] double budget_share(int round) const { return std::ldexp(1, round + 1 - rounds()); }

  /// A study, with an arm for each candidate. Only a new search's first has read its starting
  /// models.
  [[nodiscard]] Plan plan_of(int round, std::span<const Candidate> candidates) const;
  /// A config that asks for this search.
  [[nodiscard]] std::string yaml() const;
  /// The user's config, with these candidates' values in place of the ranges.
  [[nodiscard]] std::string tuned_yaml(std::span<const Candidate> winners) const;

 private:
  void read_effort();
  [[nodiscard]] std::vector<Setting> ranges_of(const ArmOutline& arm) const;
  void draw_candidates();
  void drop_idle_values();
  void refuse_vain_overrides(std::span<const Setting> overrides) const;
  [[nodiscard]] std::string yaml_with(std::span<const Setting> more) const;

  PlayerLookup players_;
  UserCode code_;
  bool is_stored_;
  std::vector<Setting> tuning_;
  Outline outline_;
  Plan untuned_;
  int trials_ = 16;
  int seeds_ = 1;
  std::vector<Candidate> candidates_;
};

}  // namespace c4
