#include "lab/output/findings.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

/// A row that is not about the end of the budget says so.
std::string named(const std::string& arm, double share) {
  return share < 1 ? fmt::format("{} at {}", arm, share_text(share)) : arm;
}

bool is_helped(const ArmOverSeeds& arm) {
  return std::ranges::any_of(arm.seeds, &ArmSummary::looks_ahead);
}

}  // namespace

Rows arm_table(const Summary& study) {
  Rows rows{{"Arm", "Seeds", "CPU s", "Games", "Evaluations"}};
  for (const std::string_view noun : cycle_nouns()) {
    rows[0].push_back(static_cast<char>(std::toupper(noun[0])) + plural(noun.substr(1)));
  }
  rows[0].insert(rows[0].end(), {"Beats random", "Mistakes", "Blocks", "Top column"});
  for (const ArmOverSeeds& arm : study.arms) {
    if (arm.seeds.empty()) {
      continue;
    }
    const auto count = [&](const auto& of) { return with_commas(std::llround(arm.mean(of))); };
    const auto share = [&](const auto& of) {
      return percent(arm.mean([&](const auto& seed) { return of(*seed.diagnosis); }));
    };
    std::vector<std::string> row{
        named(arm.name, arm.share), with_commas(arm.seeds.size()),
        fmt::format("{:.1f}", arm.mean([](auto& seed) { return seed.spent.cpu_seconds; })),
        count([](auto& seed) { return seed.spent.games; }),
        count([](auto& seed) { return seed.spent.evaluations; })};
    for (const std::string_view noun : cycle_nouns()) {
      row.push_back(count([&](auto& seed) { return seed.count_of(noun); }));
    }
    row.insert(row.end(), {share([](auto& found) { return found.against_random.win_share(); }),
                           share([](auto& found) { return found.mistake_rate(); }),
                           share([](auto& found) { return found.habits.blocks; }) +
                               (is_helped(arm) ? "*" : ""),
                           share([](auto& found) { return found.habits.top_column_share(); })});
    rows.push_back(row);
  }
  return rows;
}

std::string arm_note(const Summary& study) {
  return std::ranges::any_of(study.arms, is_helped)
             ? "* The rules do that for it, as it looks ahead.\n"
             : "";
}

Rows rating_table(const Summary& study) {
  Rows rows{{"Arm", "Mean rating", "Lowest seed", "Highest seed", "The mean is"}};
  const auto rounded = [](double rating) { return std::to_string(std::lround(rating)); };
  for (const ArmOverSeeds& arm : study.arms) {
    if (const std::optional<Rating> range = arm.rating_range()) {
      const double mean = range->estimate;
      rows.push_back({named(arm.name, arm.share), rounded(mean), rounded(*range->low),
                      rounded(*range->high), rating_in_words({mean, mean, mean})});
    }
  }
  return rows;
}

Rows comparison_table(std::span<const Comparison> comparisons) {
  Rows rows{{"Arm", "Against", "Elo", "Interval", "Seeds ahead", "Stronger"}};
  for (const Comparison& each : comparisons) {
    const auto ahead =
        std::ranges::count_if(each.by_seed, [](const SeedMatch& match) { return match.elo > 0; });
    if (each.seeds > 0) {
      rows.push_back({named(each.pair.a, each.share), each.pair.b,
                      each.elo ? fmt::format("{:+}", std::lround(each.elo->estimate)) : "",
                      each.elo ? interval_text(*each.elo) : "",
                      fmt::format("{} of {}", ahead, each.seeds), each.verdict});
    }
  }
  return rows;
}

std::string comparison_note(const Summary& study) {
  const std::vector<Comparison>& all = study.comparisons;
  const auto count = std::ranges::count_if(all, &Comparison::is_between_arms);
  const bool has_players = count < std::ssize(all);
  const char* which = has_players ? " between arms" : "";
  return (count == 1 ? fmt::format("The interval{} holds with 95% confidence.", which)
                     : fmt::format("All {} intervals{} hold together with 95% confidence.", count,
                                   which)) +
         (has_players ? " So do those against other players." : "") +
         (std::ranges::any_of(all, [](const Judged& each) { return each.share < 1; })
              ? " An early lead may not last."
              : "") +
         (study.seeds.size() == 1 ? std::string(" ") + one_seed_caveat : "");
}

}  // namespace c4
