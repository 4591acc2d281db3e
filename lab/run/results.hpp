#pragma once

#include "arena/grading/diagnosis.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/changes.hpp"

/// What a run finds out. lab/output/ puts it into JSON, words and pages.
namespace c4 {

/// The item with this `name`, or null.
auto* find_named(auto& items, std::string_view name) {
  const auto found =
      std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

struct ArmSpent {
  std::string name;
  Spent spent;
};

/// How many of its own units of progress a trainer has finished.
struct Cycles {
  std::string_view noun;
  std::uint64_t count = 0;
};

inline std::string plural(std::string_view noun) { return fmt::format("{}s", noun); }

struct NamedMatch {
  ArmPair pair;
  MatchResult result;
  std::vector<ArmSpent> arms;  ///< by then; empty if `b` is no arm
};

/// An arm's champion at a comparison.
struct ArmDiagnosis : Diagnosis {
  std::string name;
  MatchResult against_earlier_self;
  std::optional<MatchResult> against_first_champion;
  std::optional<Cycles> cycles;
  std::vector<NamedMatch> against;  ///< players that are no arms
};

struct Comparison {
  std::vector<ArmDiagnosis> diagnoses;
  std::optional<NamedMatch> match;  ///< the second arm against the first
};

/// A change on resume, and when it came.
struct NotedChange : Change {
  std::vector<ArmSpent> arms;
};

}  // namespace c4
