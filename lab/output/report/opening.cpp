#include "lab/output/report/opening.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/ranges.h>

#include "lab/output/findings.hpp"
#include "lab/output/records.hpp"
#include "lab/output/report/markup.hpp"
#include "lab/output/status.hpp"
#include "lab/output/study_tables.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/run/summary.hpp"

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

std::string how_surely(const Json& status) {
  if (const Json match = status.value("comparison", Json()); match.is_object()) {
    return certainty_of(match) + ' ' + one_seed_caveat;
  }
  const Json comparisons = status.value("comparisons", Json::array());
  if (std::ranges::none_of(comparisons, [](const Json& each) { return each.contains("elo"); })) {
    return "";
  }
  if (status.contains("over_seeds") && status["seeds"].size() > 1) {
    return certainty_of(status["over_seeds"]);
  }
  return "A comparison finds a winner only if its whole interval is on one side of zero. " +
         comparison_note(status);
}

/// The summary of one of an experiment's arms has no verdict.
std::string headline_of(const Json& status) {
  const Json arms = arms_of(status);
  const std::string verdict = status.value("verdict_text", "");
  return verdict.empty() && !arms.empty() ? arm_sentences(arms.begin().key(), arms.front()).front()
                                          : verdict;
}

std::string run_arms(const Json& status) {
  const Json arms = arms_of(status);
  std::string paragraphs;
  for (const auto& [name, arm] : arms.items()) {
    std::vector<std::string> sentences = arm_sentences(name, arm);
    sentences.emplace(sentences.begin() + 1, trainers().at(arm.value("trainer", "")).champion);
    std::erase(sentences, headline_of(status));
    paragraphs += paragraph(fmt::to_string(fmt::join(sentences, " ")));
  }
  return paragraphs;
}

/// Against other arms, as the headline counts them.
std::string record_in_study(const Json& status, const std::string& arm) {
  const Json& arms = status.at("means");
  int met = 0;
  int won = 0;
  int lost = 0;
  for (const Json& comparison : status.at("comparisons")) {
    if (comparison.contains("elo") && arms.contains(comparison.value("b", "")) &&
        (comparison["a"] == arm || comparison["b"] == arm)) {
      ++met;
      won += comparison["verdict"] == arm ? 1 : 0;
      lost += comparison["verdict"] != arm && comparison["verdict"] != inconclusive ? 1 : 0;
    }
  }
  return met == 0 || arms.size() <= 2 ? ""
                                      : fmt::format(" It won {} and lost {} of {} with other arms.",
                                                    won, lost, counted(met, "comparison"));
}

/// With one seed, a rating has its own interval.
std::string rating_in_study(const Json& status, const std::string& arm) {
  const Json& means = status.at("means").at(arm);
  const double mean = means.at("rating");
  const Json own = status.value(Json::json_pointer("/arms") / arm / "diagnosis", Json::object());
  if (means.at("seeds") == 1 && own.value("rating", Json()) == mean) {
    return describe(from_record<Rating>(own));
  }
  return fmt::format("rates {} on average: {}", std::lround(mean),
                     rating_in_words({mean, mean, mean}));
}

/// The highest rating first.
std::string study_arms(const Json& status) {
  constexpr std::size_t most = 12;
  std::multimap<double, std::string, std::greater<>> items;
  for (const auto& [name, means] : status.at("means").items()) {
    if (means.contains("rating")) {
      items.emplace(
          means["rating"],
          fmt::format("<li><b>{}</b>{} {}.{}</li>\n", html(name), at_share(means["share"]),
                      rating_in_study(status, name), record_in_study(status, name)));
    }
  }
  std::string list;
  std::for_each_n(items.begin(), std::min(most, items.size()),
                  [&](const auto& item) { list += item.second; });
  return (list.empty() ? "" : "<ol>\n" + list + "</ol>\n") +
         paragraph(items.size() > most ? "The table of ratings has the other arms." : "");
}

}  // namespace

std::string opening_of(const Json& status, const std::string& name, bool is_among_others) {
  const bool is_final = has_status(status, RunStatus::finished);
  const std::string verdict =
      fmt::format("<h1>{}{}</h1>\n{}{}", is_among_others ? "Run " + html(name) + ": " : "",
                  html(headline_of(status)), paragraph(how_surely(status)),
                  paragraph(is_final ? "" : "The run has not finished, so this may still change."));
  return fmt::format("<header>\n<p class=\"about\"><b>{}</b>: {}.</p>\n{}{}{}{}</header>\n",
                     html(name), html(describe_status(status)),
                     block(warning_boxes("Caveat", status.at("caveats"))), block(verdict),
                     block(status.contains("seeds") ? study_arms(status) : run_arms(status)),
                     block(warning_boxes("Warning", warnings_besides_caveats(status))));
}

}  // namespace c4
