#include "lab/commands/matches.hpp"
#include "lab/commands/watcher.hpp"
#include "lab/output/caveats.hpp"

namespace c4 {
namespace {

/// A rate that is not zero never looks so.
std::string rate_text(const MistakeRate& rate) {
  const int digits = rate.rate > 0 && rate.rate < 0.001 ? 4 : 1;
  return fmt::format("{0:.{3}f}% ({1:.{3}f}-{2:.{3}f})", 100 * rate.rate, 100 * rate.low,
                     100 * rate.high, digits);
}

std::vector<std::string> row(const std::string& name, const Mistakes& mistakes) {
  std::vector<std::string> cells{name, with_commas(mistakes.made)};
  for (const auto& [count, rate] : {std::pair(mistakes.positions, mistakes.of_all()),
                                    std::pair(mistakes.possible, mistakes.where_possible())}) {
    cells.push_back(with_commas(count));
    cells.push_back(rate ? rate_text(*rate) : "-");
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

Reply reply(const GradeResult& grades, const Context& context) {
  const std::string& name = grades.players.front();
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
  if (const Effort& effort = grades.effort; effort.expansions > 0) {
    json["per_move"] = record(effort);
    text += fmt::format("\n{} {}\n", name, describe(effort));
  }
  if (grades.habits) {
    const Habits& habits = *grades.habits;
    json["habits"] = record(habits, context.first_column);
    text += fmt::format("\n{} {}\nColumn use:", name, describe(habits));
    for (const double share : habits.column_use) {
      text += " " + percent(share);
    }
    text += '\n';
    if (const auto warning = collapse_caveat(name, habits, false)) {
      text += fmt::format("Warning: {}\n", *warning);
    }
  }
  return measured_reply(grades, json, text);
}

}  // namespace

GradeResult grade(const GradeRequest& request, Context& context) {
  const Field field({request.player}, context);
  Workers workers = command_workers(request.threads, context);
  std::vector<GradedSet> sets = mapped(request.files, read_graded_set);
  if (sets.empty()) {
    sets.push_back(has_few_positions ? all_positions() : built_in_set());
  }
  std::size_t steps = request.no_habits ? 0 : habit_positions;
  for (const GradedSet& set : sets) {
    const auto unsolved =
        std::ranges::count_if(set.positions, std::not_fn(&GradedPosition::is_labelled));
    if (unsolved > 0) {
      context.say(fmt::format("Solving the positions of {} that have no scores", set.name));
    }
    steps += set.positions.size() + unsolved;
  }

  const MeteredPlayer metered(*field.players[0]);
  decltype(GradeResult::sets) grades;
  const auto result = [&](const std::optional<Habits>& habits) {
    return GradeResult{field.measured(), grades, habits, metered.effort()};
  };
  Watcher watcher(context,
                  {"answers", steps, counter(workers), [&] { return reply(result({}), context); }});
  for (GradedSet& set : sets) {
    watcher.keep([&] { grades.emplace_back(set.name, Grade()); });
    const std::size_t given = set.positions.size();
    const Grade all = grade(metered, std::move(set), request.seed, workers, [&](const Grade& one) {
      watcher.keep([&] { grades.back().second += one; });
    });
    // Summed in one order, whatever the threads did.
    watcher.keep([&] { grades.back().second = all; });
    if (const std::size_t left_out = given - all.total().positions; left_out > 0) {
      context.note(fmt::format("{} of {} were too hard to solve, and are left out.",
                               counted(left_out, "position"), grades.back().first));
    }
  }
  return request.no_habits ? result({}) : result(measure_habits(*field.players[0], workers));
}

extern Command grade_command() {
  const auto request = std::make_shared<GradeRequest>();
  return {.name = "grade",
          .help = "Count a player's mistakes against perfect play",
          .examples = {"grade best", "grade runs/first/normal:search=50"},
          .parameters = {parameter("PLAYER", request->player, player_help()),
                         parameter("FILE", request->files,
                                   "Lines of `position s1 ... s7`, with a score for each column, "
                                   "or positions alone (default: a built-in set)"),
                         parameter("--no-habits", request->no_habits,
                                   "Leave out takes, blocks and column use"),
                         seed_parameter(request->seed), threads_parameter(request->threads)},
          .run = [=](Context& context) { return reply(grade(*request, context), context); }};
}

}  // namespace c4
