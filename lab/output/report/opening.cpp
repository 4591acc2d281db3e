#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/ranges.h>

#include "lab/output/caveats.hpp"
#include "lab/output/findings.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

std::string paragraph(std::string_view text) {
  return text.empty() ? "" : fmt::format("<p>{}</p>\n", html(text));
}

/// The script explains a block's new terms at its end.
std::string block(const std::string& content) {
  return content.empty() ? "" : fmt::format("<div class=\"block\">\n{}</div>\n", content);
}

std::string warning_boxes(std::string_view label, const std::vector<std::string>& sentences) {
  std::string boxes;
  for (const std::string& sentence : sentences) {
    boxes += fmt::format("<p class=\"warning\"><b>{}:</b> {}</p>\n", label, html(sentence));
  }
  return boxes;
}

std::string how_surely(const Summary& status) {
  if (const NamedMatch* match = status.only_match()) {
    return certainty(match->result.elo, match->pair.a, match->pair.b) + ' ' + one_seed_caveat;
  }
  if (!status.plan.is_study() ||
      std::ranges::none_of(status.comparisons, [](auto& each) { return each.elo.has_value(); })) {
    return "";
  }
  if (const Comparison* only = status.only_comparison();
      only != nullptr && status.seeds.size() > 1) {
    return certainty(*only->elo, only->pair.a, only->pair.b);
  }
  return "A comparison finds a winner only if its whole interval is on one side of zero. " +
         comparison_note(status);
}

std::string run_arms(const Summary& status) {
  std::string paragraphs;
  for (const ArmSummary& arm : status.first_arms()) {
    std::vector<std::string> sentences = arm_sentences(arm);
    sentences.emplace(sentences.begin() + 1, trainer_named(arm.trainer).champion);
    std::erase(sentences, headline_of(status));
    paragraphs += paragraph(fmt::to_string(fmt::join(sentences, " ")));
  }
  return paragraphs;
}

/// Against other arms, as the headline counts them.
std::string record_in_study(const Summary& study, const std::string& arm) {
  int met = 0;
  int won = 0;
  int lost = 0;
  for (const Comparison& each : study.comparisons) {
    if (each.elo && each.is_between_arms && (each.pair.a == arm || each.pair.b == arm)) {
      ++met;
      won += each.verdict == arm ? 1 : 0;
      lost += each.verdict != arm && each.verdict != inconclusive ? 1 : 0;
    }
  }
  return met == 0 || study.arms.size() <= 2
             ? ""
             : fmt::format(" It won {} and lost {} of {} with other arms.", won, lost,
                           counted(met, "comparison"));
}

/// With one seed, a rating has its own interval.
std::string rating_in_study(const ArmOverSeeds& arm, double mean) {
  return arm.seeds.size() == 1 ? describe(*arm.seeds.front().diagnosis->rating)
                               : fmt::format("rates {} on average: {}", std::lround(mean),
                                             rating_in_words({mean, mean, mean}));
}

/// The highest rating first.
std::string study_arms(const Summary& study) {
  constexpr std::size_t most = 12;
  std::multimap<double, std::string, std::greater<>> items;
  for (const ArmOverSeeds& arm : study.arms) {
    if (const std::optional<Rating> range = arm.rating_range()) {
      items.emplace(
          range->estimate,
          fmt::format("<li><b>{}</b>{} {}.{}</li>\n", html(arm.name), at_share(arm.share),
                      rating_in_study(arm, range->estimate), record_in_study(study, arm.name)));
    }
  }
  std::string list;
  std::for_each_n(items.begin(), std::min(most, items.size()),
                  [&](const auto& item) { list += item.second; });
  return (list.empty() ? "" : "<ol>\n" + list + "</ol>\n") +
         paragraph(items.size() > most ? "The table of ratings has the other arms." : "");
}

}  // namespace

std::string opening_of(const Summary& status, const std::string& name, bool is_among_others) {
  const bool is_final = status.status == RunStatus::finished;
  const std::string verdict =
      fmt::format("<h1>{}{}</h1>\n{}{}", is_among_others ? "Run " + html(name) + ": " : "",
                  html(headline_of(status)), paragraph(how_surely(status)),
                  paragraph(is_final ? "" : "The run has not finished, so this may still change."));
  return fmt::format("<header>\n<p class=\"about\"><b>{}</b>{}: {}.</p>\n{}{}{}{}</header>\n",
                     html(name), is_standard_board ? "" : " on " + own_board.text(),
                     html(describe_status(status)),
                     block(warning_boxes("Caveat", caveats_of(status))), block(verdict),
                     block(status.plan.is_study() ? study_arms(status) : run_arms(status)),
                     block(warning_boxes("Warning", status.warnings())));
}

}  // namespace c4
