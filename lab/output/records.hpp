#pragma once

#include "arena/grading/diagnosis.hpp"
#include "arena/players/effort.hpp"
#include "base/json.hpp"
#include "lab/config/budget.hpp"

/// The JSON that scripts read. A key, once released, keeps its name and meaning.
namespace c4 {

Json record(const Tally& tally);
Json record(const Elo& elo);
/// On the fixed scale.
Json record(const Rating& rating);
Json record(const MatchResult& match);
Json record(const Grade& grade);
/// The means for one move.
Json record(const Effort& effort);
Json record(const Habits& habits);
Json record(const Diagnosis& diagnosis);
Json record(const Spent& spent);

Spent spent_from(const Json& record);
Elo elo_from(const Json& record);
Habits habits_from(const Json& record);
Rating rating_from(const Json& record);
/// As much of it as a verdict needs.
MatchResult match_from(const Json& record);

}  // namespace c4
