#include "lab/output/report/comparisons.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lab/output/findings.hpp"
#include "lab/output/study_tables.hpp"

namespace c4 {
namespace {

constexpr std::ptrdiff_t most_in_a_plot = 12;

/// All that it had with other arms, so that no plot shows only some of an arm's results.
Json comparisons_against(const Json& rival, const Json& judged, const Json& arms) {
  Json group = Json::array();
  for (const Json& comparison : judged) {
    if (comparison["b"] == rival) {
      group.push_back(comparison);
    } else if (comparison["a"] == rival && arms.contains(comparison.value("b", ""))) {
      turn_around(group.emplace_back(comparison));
    }
  }
  return group;
}

Json in_groups(const Json& status) {
  Json judged = Json::array();
  std::vector<std::string> rivals;
  for (const Json& comparison : status.at("comparisons")) {
    if (comparison.contains("elo")) {
      judged.push_back(comparison);
      if (std::ranges::count(rivals, comparison.value("b", "")) == 0) {
        rivals.push_back(comparison["b"]);
      }
    }
  }
  Json groups = Json::array();
  const auto add = [&](const std::string& title, const Json& group) {
    const std::ptrdiff_t size = std::ssize(group);
    for (std::ptrdiff_t first = 0; first < size; first += most_in_a_plot) {
      const std::string part = fmt::format(", part {}", 1 + (first / most_in_a_plot));
      const auto end = group.begin() + std::min(size, first + most_in_a_plot);
      groups.push_back({{"title", title + (size > most_in_a_plot ? part : "")},
                        {"comparisons", Json(group.begin() + first, end)}});
    }
  };
  if (std::ssize(judged) <= most_in_a_plot) {
    add("Comparisons", judged);
  } else {
    for (const std::string& rival : rivals) {
      add("Against " + rival, comparisons_against(rival, judged, status.at("means")));
    }
  }
  return groups;
}

}  // namespace

void turn_around(Json& match) {
  for (const auto& [one, other] :
       {std::pair("a", "b"), std::pair("wins", "losses"), std::pair("elo_low", "elo_high")}) {
    if (match.contains(one) && match.contains(other)) {
      std::swap(match[one], match[other]);
    }
  }
  for (const char* key : {"elo", "elo_low", "elo_high"}) {
    if (match.contains(key)) {
      match[key] = 0 - match[key].get<double>();
    }
  }
  for (const char* key : {"by_seed", "curve"}) {
    if (match.contains(key)) {
      std::ranges::for_each(match[key], turn_around);
    }
  }
}

Json study_results(Json status) {
  // The headline of two arms is about the one that leads.
  if (Json& first = status["comparisons"][0];
      status.at("means").size() == 2 && first.value("elo", 0.0) < 0) {
    turn_around(first);
  }
  const auto table = [](const Rows& rows, const std::string& note) {
    return Json{{"rows", rows}, {"note", note}};
  };
  return {{"budget", status.at("budget")},
          {"groups", in_groups(status)},
          {"comparison_table", table(comparison_table(status), comparison_note(status))},
          {"rating_table", table(rating_table(status), scale_note())},
          {"arm_table", table(arm_table(status), arm_note(status))}};
}

}  // namespace c4
