#include "lab/output/findings.hpp"

#include <cmath>

#include <fmt/format.h>

#include "arena/ratings/scale.hpp"
#include "base/text.hpp"

namespace c4 {

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string share_text(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string at_share(double share) {
  return share < 1 ? fmt::format(" at {} of the budget", share_text(share)) : "";
}

std::string interval_text(const Elo& elo) {
  const bool has_low = std::isfinite(elo.low);
  if (has_low == std::isfinite(elo.high)) {
    return has_low ? fmt::format("{:+} to {:+}", std::lround(elo.low), std::lround(elo.high))
                   : "unknown";
  }
  return fmt::format("at {} {:+}", has_low ? "least" : "most",
                     std::lround(has_low ? elo.low : elo.high));
}

std::string describe(const Elo& elo) {
  return fmt::format("{:+} Elo (95% interval {})", std::lround(elo.estimate), interval_text(elo));
}

std::string describe(const MatchResult& match, std::string_view a, std::string_view b) {
  return fmt::format("{} against {}: {} won, {} drawn, {} lost; {}", a, b,
                     with_commas(match.all.wins), with_commas(match.all.draws),
                     with_commas(match.all.losses), describe(match.elo));
}

std::string describe(const Rating& rating) {
  std::string interval = interval_text(as_elo(rating));
  std::erase(interval, '+');
  return fmt::format("rates {} (95% interval {}): {}", std::lround(rating.estimate), interval,
                     rating_in_words(rating));
}

std::string scale_note() {
  const auto best = std::ranges::find_if(references() | std::views::reverse,
                                         [](const Reference& each) { return !each.title.empty(); });
  return fmt::format("Ratings are on a fixed scale{}, where random play is 0 and {} is {:.0f}.",
                     is_standard_board ? "" : " for " + own_board.text(), best->title,
                     best->rating);
}

std::string describe(const Effort& effort) {
  const auto mean = [&](auto total) {
    return static_cast<double>(total) / static_cast<double>(effort.moves);
  };
  return fmt::format("spends {:.0f} expansions, {:.0f} evaluations and {:.2f} ms on a move",
                     mean(effort.expansions), mean(effort.evaluations),
                     mean(1000 * effort.seconds));
}

std::string describe_tactics(const Habits& habits) {
  if (!fits_a_line) {
    return "meets no wins and no threats, since this board has no room for a line";
  }
  return fmt::format("takes {} of wins and blocks {} of threats{}", percent(habits.takes),
                     percent(habits.blocks),
                     habits.looks_ahead ? " (the rules do that for it, as it looks ahead)" : "");
}

std::string describe(const Habits& habits) {
  return fmt::format("{}, and plays column {} in {} of positions", describe_tactics(habits),
                     habits.top_column() + 1, percent(habits.top_column_share()));
}

std::string describe(const Diagnosis& diagnosis) {
  const MistakeRate mistakes = diagnosis.grade.total().of_all().value_or(MistakeRate{});
  return fmt::format("beats random in {} of games, and errs in {} of positions (random: {})",
                     percent(diagnosis.against_random.win_share()), percent(mistakes.rate),
                     percent(mistakes.random));
}

std::string verdict_sentence(const Elo& elo, std::string_view a, std::string_view b,
                             std::string_view evidence, std::string_view margin) {
  if (!elo.is_conclusive()) {
    return fmt::format("inconclusive: {} cannot tell {} from {}.", evidence, a, b);
  }
  return fmt::format("{} is stronger than {}{}.", verdict(elo, a, b), verdict(elo, b, a), margin);
}

std::string verdict_sentence(const MatchResult& match, std::string_view a, std::string_view b) {
  const std::string games = counted(match.all.games(), "game");
  const double score = std::max(match.all.score(), 1 - match.all.score());
  return verdict_sentence(match.elo, a, b, games,
                          fmt::format(": it scored {} in {}", percent(score), games));
}

std::string certainty(const Elo& elo, std::string_view a, std::string_view b) {
  const bool a_leads = elo.estimate >= 0;
  const auto score = [&](double lead) { return percent(expected_score(a_leads ? lead : -lead)); };
  return fmt::format("Allowing for luck, the true score of {} is {} to {} (95% interval), so {}.",
                     a_leads ? a : b, score(a_leads ? elo.low : elo.high),
                     score(a_leads ? elo.high : elo.low),
                     elo.is_conclusive() ? "its lead is real" : "either may be stronger");
}

}  // namespace c4
