#pragma once

#include <string>
#include <string_view>

#include "arena/grading/diagnosis.hpp"
#include "arena/players/effort.hpp"
#include "lab/experiment/verdict.hpp"

/// Measurements put into plain words.
namespace c4 {

inline constexpr const char* one_seed_caveat =
    "This is about these models. A claim about methods needs more seeds.";

/// "97.3%".
std::string percent(double share);

/// "30%".
std::string share_text(double share);

/// " at 30% of the budget", or nothing at its end.
std::string at_share(double share);

/// "+28 to +83", or after a sweep "at least +570".
std::string interval_text(const Elo& elo);

/// "+56 Elo (95% interval +28 to +83)".
std::string describe(const Elo& elo);

/// "a against b: 1,200 won, 40 drawn, 760 lost; +78 Elo (...)".
std::string describe(const MatchResult& match, std::string_view a, std::string_view b);

/// "rates 712 (95% interval 695 to 729): stronger than lookahead".
std::string describe(const Rating& rating);

/// What a rating means, for someone who has not met one.
std::string scale_note();

std::string describe(const Effort& effort);
std::string describe_tactics(const Habits& habits);
std::string describe(const Habits& habits);
std::string describe(const Diagnosis& diagnosis);

/// "a is stronger than b" and the `margin`, or that the `evidence` cannot tell.
std::string verdict_sentence(const Elo& elo, std::string_view a, std::string_view b,
                             std::string_view evidence, std::string_view margin);
std::string verdict_sentence(const MatchResult& match, std::string_view a, std::string_view b);

/// How sure the verdict on a match of a against b is.
std::string certainty(const Elo& elo, std::string_view a, std::string_view b);

}  // namespace c4
