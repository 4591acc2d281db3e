#include "lab/output/report/parts.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

using Comparisons = std::vector<Comparison>;

constexpr std::size_t most_in_a_plot = 12;

/// All that it had with other arms, so that no plot shows only some of an arm's results.
Comparisons comparisons_against(const std::string& rival, const Comparisons& judged) {
  Comparisons group;
  for (const Comparison& comparison : judged) {
    if (comparison.pair.b == rival) {
      group.push_back(comparison);
    } else if (comparison.pair.a == rival && comparison.is_between_arms) {
      group.push_back(comparison.turned());
    }
  }
  return group;
}

Json in_groups(Comparisons judged) {
  std::erase_if(judged, [](const Judged& comparison) { return !comparison.elo; });
  Json groups = Json::array();
  const auto add = [&](const std::string& title, const Comparisons& group) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (i % most_in_a_plot == 0) {
        const std::string part = fmt::format(", part {}", 1 + (i / most_in_a_plot));
        groups.push_back({{"title", title + (group.size() > most_in_a_plot ? part : "")}});
      }
      groups.back()["comparisons"].push_back(record(group[i]));
    }
  };
  if (judged.size() <= most_in_a_plot) {
    add("Comparisons", judged);
    return groups;
  }
  for (std::set<std::string> rivals; const Comparison& comparison : judged) {
    if (const std::string& rival = comparison.pair.b; rivals.insert(rival).second) {
      add("Against " + rival, comparisons_against(rival, judged));
    }
  }
  return groups;
}

}  // namespace

Json study_results(const Summary& study) {
  Comparisons comparisons = study.comparisons;
  // The headline of two arms is about the one that leads.
  if (const Comparison* only = study.only_comparison();
      only != nullptr && only->elo->estimate < 0) {
    comparisons.front() = only->turned();
  }
  const auto table = [](const Rows& rows, const std::string& note) {
    return Json{{"rows", rows}, {"note", note}};
  };
  return {{"budget", study.plan.base.budget.describe()},
          {"groups", in_groups(comparisons)},
          {"comparison_table", table(comparison_table(comparisons), comparison_note(study))},
          {"rating_table", table(rating_table(study), scale_note())},
          {"arm_table", table(arm_table(study), arm_note(study))}};
}

}  // namespace c4
