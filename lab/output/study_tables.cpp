#include "lab/output/study_tables.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/output/findings.hpp"
#include "lab/output/records.hpp"

namespace c4 {
namespace {

/// A row that is not about the end of the budget says so.
std::string named(const std::string& arm, const Json& row) {
  const double share = row.at("share");
  return share < 1 ? fmt::format("{} at {}", arm, share_text(share)) : arm;
}

}  // namespace

Rows arm_table(const Json& summary) {
  Rows rows{{"Arm", "Seeds", "CPU s", "Games", "Evaluations", "Generations", "Beats random",
             "Mistakes", "Blocks", "Top column"}};
  for (const auto& [name, means] : summary.at("means").items()) {
    if (means.at("seeds") == 0) {
      continue;
    }
    const auto count = [&](const char* key) {
      return with_commas(std::llround(means.at(key).get<double>()));
    };
    rows.push_back({named(name, means), count("seeds"),
                    fmt::format("{:.1f}", means.value("cpu_seconds", 0.0)), count("games"),
                    count("evaluations"), count("generations"), percent(means.at("beats_random")),
                    percent(means.at("mistakes")),
                    percent(means.at("blocks")) + (means.at("looks_ahead") > 0 ? "*" : ""),
                    percent(means.at("top_column_share"))});
  }
  return rows;
}

std::string arm_note(const Json& summary) {
  return std::ranges::any_of(summary.at("means"),
                             [](const Json& means) { return means.value("looks_ahead", 0.0) > 0; })
             ? "* The rules do that for it, as it looks ahead.\n"
             : "";
}

Rows rating_table(const Json& summary) {
  Rows rows{{"Arm", "Mean rating", "Lowest seed", "Highest seed", "The mean is"}};
  for (const auto& [name, means] : summary.at("means").items()) {
    if (means.contains("rating")) {
      const auto rounded = [&](const char* key) {
        return std::to_string(std::lround(means.at(key).get<double>()));
      };
      const double mean = means.at("rating");
      rows.push_back({named(name, means), rounded("rating"), rounded("lowest_rating"),
                      rounded("highest_rating"), rating_in_words({mean, mean, mean})});
    }
  }
  return rows;
}

Rows comparison_table(const Json& summary) {
  Rows rows{{"Arm", "Against", "Elo", "Interval", "Seeds ahead", "Stronger"}};
  for (const Json& comparison : summary.at("comparisons")) {
    if (comparison.at("seeds") == 0) {
      continue;
    }
    const bool has_elo = comparison.contains("elo");
    const auto ahead = std::ranges::count_if(comparison.at("by_seed"),
                                             [](const Json& match) { return match["elo"] > 0; });
    rows.push_back(
        {named(comparison.at("a"), comparison), comparison.at("b"),
         has_elo ? fmt::format("{:+}", std::lround(from_record<Elo>(comparison).estimate)) : "",
         has_elo ? interval_text(from_record<Elo>(comparison)) : "",
         fmt::format("{} of {}", ahead, comparison.value("seeds", 0)), comparison.at("verdict")});
  }
  return rows;
}

std::string comparison_note(const Json& summary) {
  const Json& all = summary.at("comparisons");
  const auto count = std::ranges::count_if(all, [&](const Json& comparison) {
    return summary.at("means").contains(comparison.value("b", ""));
  });
  const bool has_players = count < std::ssize(all);
  const char* which = has_players ? " between arms" : "";
  return (count == 1 ? fmt::format("The interval{} holds with 95% confidence.", which)
                     : fmt::format("All {} intervals{} hold together with 95% confidence.", count,
                                   which)) +
         (has_players ? " So do those against other players." : "") +
         (std::ranges::any_of(all, [](const Json& each) { return each.at("share") < 1; })
              ? " An early lead may not last."
              : "") +
         (summary.at("seeds").size() == 1 ? std::string(" ") + one_seed_caveat : "");
}

}  // namespace c4
