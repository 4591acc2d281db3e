#include "arena/grade.hpp"

#include <algorithm>

#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "lab/caveats.hpp"
#include "lab/findings.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

std::vector<GradedSet> labelled_sets(std::span<const std::string> files, Workers& workers) {
  if (files.empty()) {
    return {built_in_set()};
  }
  std::vector<GradedSet> sets;
  std::ranges::transform(files, std::back_inserter(sets), read_graded_set);
  for (GradedSet& set : sets) {
    if (!std::ranges::all_of(set.positions, &GradedPosition::is_labelled)) {
      fmt::print(stderr, "Solving the positions of {} that have no scores\n", set.name);
      label(set, workers);
    }
  }
  return sets;
}

std::vector<std::string> row(const std::string& name, const Mistakes& mistakes) {
  std::vector<std::string> cells{name, with_commas(mistakes.made)};
  for (const auto& [count, rate] : {std::pair(mistakes.positions, mistakes.of_all()),
                                    std::pair(mistakes.possible, mistakes.where_possible())}) {
    cells.push_back(with_commas(count));
    cells.push_back(rate ? fmt::format("{} ({:.1f}-{:.1f})", percent(rate->rate), 100 * rate->low,
                                       100 * rate->high)
                         : "-");
    cells.push_back(rate ? percent(rate->random) : "-");
  }
  return cells;
}

void add_rows(Rows& rows, const std::string& name, const Grade& result) {
  rows.push_back(row(name, result.total()));
  for (std::size_t stage = 0; stage < result.stages.size(); ++stage) {
    const Mistakes& mistakes = result.stages.at(stage);
    if (mistakes.positions > 0) {
      rows.push_back(row(fmt::format("  {}", stage_names.words.at(stage)), mistakes));
    }
  }
}

int grade_player(const Arguments& arguments) {
  const std::string& name = arguments.text("PLAYER");
  const auto player = make_player(name);
  const std::uint64_t seed = arguments.seed();
  Workers workers(arguments.threads());

  Json json{{"player", name}};
  Rows rows{{"Set", "Mistakes", "Positions", "Rate (95%)", "Random", "Possible in", "Rate (95%)",
             "Random"}};
  Grade overall;
  const MeteredPlayer metered(*player);
  for (const GradedSet& set : labelled_sets(arguments.all("FILE"), workers)) {
    const Grade result = grade(metered, set, seed, workers);
    overall += result;
    json["sets"].push_back(joined({{"name", set.name}}, record(result)));
    add_rows(rows, set.name, result);
  }
  json["overall"] = record(overall);
  if (json["sets"].size() > 1) {
    add_rows(rows, "All", overall);
  }
  std::string text = aligned(rows);
  if (metered.effort().expansions > 0) {
    json["per_move"] = record(metered.effort());
    text += fmt::format("\n{} {}\n", name, describe(metered.effort()));
  }
  if (!arguments.has("--no-habits")) {
    const Habits habits = measure_habits(*player, workers);
    json["habits"] = record(habits);
    text += fmt::format("\n{} {}\nColumn use:", name, describe(habits));
    for (const double share : habits.column_use) {
      text += " " + percent(share);
    }
    text += '\n';
    if (const auto warning = collapse_caveat(name, habits, false)) {
      text += fmt::format("Warning: {}\n", *warning);
    }
  }
  arguments.print(json, text);
  return 0;
}

}  // namespace

Command grade_command() {
  using Takes = Parameter::Takes;
  return {.name = "grade",
          .help = "Count a player's mistakes against perfect play",
          .examples = {"grade best", "grade runs/first/normal:search=50"},
          .parameters = {{"PLAYER", player_help, Takes::one},
                         {"FILE",
                          "Lines of `position s1 ... s7`, or positions alone (default: a built-in "
                          "set)",
                          Takes::any_number},
                         {"--no-habits", "Leave out takes, blocks and column use", Takes::nothing},
                         seed_parameter(),
                         threads_parameter()},
          .run = grade_player};
}

}  // namespace c4::cli
