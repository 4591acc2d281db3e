#include "arena/grading/grade.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/matches.hpp"
#include "cli/watcher.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/findings.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

/// All that the command has measured.
struct Grades {
  std::vector<std::pair<std::string, Grade>> sets;
  std::optional<Habits> habits;
};

std::vector<GradedSet> read_sets(std::span<const std::string> files) {
  return files.empty() ? std::vector{built_in_set()} : mapped(files, read_graded_set);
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

void print_grades(const Arguments& arguments, const Field& field, const Grades& grades,
                  const Effort& effort, bool is_stopped) {
  const std::string& name = arguments.text("PLAYER");
  Json json{{"player", name}};
  Rows rows{{"Set", "Mistakes", "Positions", "Rate (95%)", "Random", "Possible in", "Rate (95%)",
             "Random"}};
  Grade overall;
  for (const auto& [set, result] : grades.sets) {
    overall += result;
    json["sets"].push_back(joined({{"name", set}}, record(result)));
    add_rows(rows, set, result);
  }
  json["overall"] = record(overall);
  if (json["sets"].size() > 1) {
    add_rows(rows, "All", overall);
  }
  std::string text = aligned(rows);
  if (effort.expansions > 0) {
    json["per_move"] = record(effort);
    text += fmt::format("\n{} {}\n", name, describe(effort));
  }
  if (grades.habits) {
    const Habits& habits = *grades.habits;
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
  field.print(arguments, is_stopped ? marked_as_stopped(json) : json, text);
}

int grade_player(const Arguments& arguments) {
  Field field{.names = arguments.all("PLAYER")};
  const Player& player = *field.players.emplace_back(make_player(field.names.front()));
  const std::uint64_t seed = arguments.seed();
  Workers workers = command_workers(arguments.threads());
  std::vector<GradedSet> sets = read_sets(arguments.all("FILE"));
  const bool wants_habits = !arguments.has("--no-habits");
  std::size_t steps = wants_habits ? habit_positions : 0;
  for (const GradedSet& set : sets) {
    const auto unsolved =
        std::ranges::count_if(set.positions, std::not_fn(&GradedPosition::is_labelled));
    if (unsolved > 0) {
      Console().say(fmt::format("Solving the positions of {} that have no scores", set.name));
    }
    steps += set.positions.size() + unsolved;
  }

  const MeteredPlayer metered(player);
  Grades grades;
  {
    Watcher watcher({"answers", steps, counter(workers),
                     [&] { print_grades(arguments, field, grades, metered.effort(), true); }});
    for (GradedSet& set : sets) {
      watcher.keep([&] { grades.sets.emplace_back(set.name, Grade()); });
      const Grade whole = grade(metered, std::move(set), seed, workers, [&](const Grade& one) {
        watcher.keep([&] { grades.sets.back().second += one; });
      });
      // Summed in one order, whatever the threads did.
      watcher.keep([&] { grades.sets.back().second = whole; });
    }
    if (wants_habits) {
      const Habits habits = measure_habits(player, workers);
      watcher.keep([&] { grades.habits = habits; });
    }
  }
  print_grades(arguments, field, grades, metered.effort(), false);
  return 0;
}

}  // namespace

Command grade_command() {
  return {.name = "grade",
          .help = "Count a player's mistakes against perfect play",
          .examples = {"grade best", "grade runs/first/normal:search=50"},
          .parameters = {{"PLAYER", player_help(), Takes::one},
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
