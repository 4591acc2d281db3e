#include "lab/output/tuning_output.hpp"

#include <algorithm>
#include <ranges>

#include "lab/config/options.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

/// Of the trials whose `part` of their candidate is this name, or of all for none.
TrialRound cost_of(const Tuning& tuning, const std::string& name = "",
                   std::string Candidate::* part = &Candidate::arm) {
  TrialRound cost;
  for (const TrialResult& trial : tuning.trials) {
    for (const TrialRound& round : name.empty() || trial.candidate.*part == name
                                       ? trial.rounds
                                       : std::span<const TrialRound>()) {
      cost.cpu_seconds += round.cpu_seconds;
      cost.games += round.games;
    }
  }
  return cost;
}

std::size_t trials_of(const Tuning& tuning, const std::string& arm) {
  return std::ranges::count(tuning.search->candidates(), arm, &Candidate::arm);
}

Json record_of(const TrialRound& cost) {
  return {{"cpu_seconds", cost.cpu_seconds}, {"games", cost.games}};
}

std::string value_text(const Setting& value) {
  const std::string items = fmt::to_string(fmt::join(value.values, ", "));
  return value.is_list ? '[' + items + ']' : items;
}

/// Numbers, truths and lists of them are such in JSON too.
Json values_of(const Candidate& candidate) {
  Json values = Json::object();
  for (const Setting& value : candidate.values) {
    const std::string text = value_text(value);
    values[value.key] = Json::accept(text) ? Json::parse(text) : Json(text);
  }
  return values;
}

Json trial_record(const Tuning& tuning, const TrialResult& trial) {
  const Json rounds = mapped(trial.rounds, [](const TrialRound& round) {
    return joined({{"budget_share", round.budget_share}, {"rating", record(round.rating)}},
                  record_of(round));
  });
  const Candidate& candidate = trial.candidate;
  return joined({{"name", candidate.name},
                 {"arm", candidate.arm},
                 {"settings", values_of(candidate)},
                 {"is_best", trial.is_best},
                 {"rating", rounds.empty() ? Json() : rounds.back()["rating"]},
                 {"rounds", rounds}},
                record_of(cost_of(tuning, candidate.name, &Candidate::name)));
}

/// The trials that went furthest come first.
std::string trial_table(const Search& search, const Tuning& tuning, const std::string& arm) {
  std::vector<TrialResult> trials = tuning.trials;
  std::erase_if(trials, [&](const TrialResult& trial) {
    return trial.candidate.arm != arm || trial.rounds.empty();
  });
  if (trials.empty()) {
    return "";
  }
  std::ranges::stable_sort(trials, std::greater(), [](const TrialResult& trial) {
    return std::pair(trial.rounds.size(), trial.rounds.back().rating);
  });
  Rows rows{{"Trial"}};
  append(rows.front(), mapped(trials.front().candidate.values, &Setting::key));
  for (int round = 0; round < search.rounds(); ++round) {
    rows.front().push_back(fmt::format("Rating at {:.3g}%", 100 * search.budget_share(round)));
  }
  for (const auto& [candidate, rounds, is_best] : trials) {
    std::vector<std::string>& row =
        rows.emplace_back(1, candidate.name + (is_best ? " (best)" : ""));
    append(row, mapped(candidate.values, value_text));
    append(row, mapped(rounds, [](const TrialRound& round) {
             return round.rating ? fmt::format("{:.0f}", *round.rating) : "diverged";
           }));
    row.resize(rows.front().size());
  }
  return aligned(rows) + '\n';
}

bool has_equal_effort(const Search& search, const Tuning& tuning) {
  constexpr double tolerance = 1.1;
  const auto [least, most] =
      std::ranges::minmax(mapped(search.untuned().arms, [&](const ArmPlan& arm) {
        return cost_of(tuning, arm.name).cpu_seconds;
      }));
  return most <= tolerance * least;
}

}  // namespace

Json tuning_record(const Tuning& tuning) {
  const Search& search = *tuning.search;
  Json json{{"status", tuning.is_finished ? "finished" : "stopped"},
            {"folder", tuning.folder.string()},
            {"best", tuning.is_finished ? Json{{"config", tuned_file_name}} : Json()}};
  json.update(record_of(cost_of(tuning)));
  json["equal_effort"] = has_equal_effort(search, tuning);
  for (const ArmPlan& arm : search.untuned().arms) {
    json["arms"][arm.name] =
        joined({{"trials", trials_of(tuning, arm.name)}}, record_of(cost_of(tuning, arm.name)));
  }
  for (const TrialResult& trial : tuning.trials) {
    json["trials"].push_back(trial_record(tuning, trial));
    if (trial.is_best) {
      json["best"]["settings"][trial.candidate.arm] = values_of(trial.candidate);
    }
  }
  return json;
}

std::string tuning_text(const Tuning& tuning, const Context& context) {
  const Search& search = *tuning.search;
  std::string text;
  Rows costs{{"Arm", "Trials", "Processor time", "Games"}};
  for (const ArmPlan& arm : search.untuned().arms) {
    text += trial_table(search, tuning, arm.name);
    const auto [share, rating, seconds, games] = cost_of(tuning, arm.name);
    costs.push_back({arm.name, std::to_string(trials_of(tuning, arm.name)), rough_duration(seconds),
                     with_commas(games)});
  }
  text += aligned(costs) + '\n';
  if (!tuning.is_finished) {
    return text + fmt::format("Stopped. To go on: {}\n", context.call("resume", tuning.folder));
  }
  if (!has_equal_effort(search, tuning)) {
    text +=
        "The arms' searches did not get the same processor time, so say that beside any verdict.\n";
  }
  return text + fmt::format(
                    "The best was picked partly by luck, so its rating here is too high. To test "
                    "it on other seeds:\n  {}\n",
                    context.call(run_kind_names.of(search.untuned().kind),
                                 tuning.folder / tuned_file_name));
}

}  // namespace c4
