#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "lab/config/options.hpp"
#include "lab/output/records.hpp"
#include "lab/output/report/report.hpp"
#include "lab/run/results.hpp"
#include "lab/run/status.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// An arm's champion at one comparison.
struct Observation {
  std::string run;
  const ArmPlan* arm = nullptr;
  int seed = 0;  ///< counting from 0
  double share = 0;
  ArmSummary summary;               ///< as it was then
  std::vector<NamedMatch> matches;  ///< its own, on either side
};

void observe_study(std::vector<Observation>& all, const Plan& study, const fs::path& folder,
                   const StudyOutcome& outcome) {
  for (int seed = 0; seed < std::ssize(outcome.seeds); ++seed) {
    for (const ArmPlan& arm : study.arms) {
      for (std::size_t stage = 0; stage < outcome.stage_ends.size(); ++stage) {
        const auto& [arms, matches] = outcome.seeds[seed].stages[stage];
        const ArmSummary* then = find_named(arms, arm.name);
        if (then == nullptr) {
          continue;
        }
        all.push_back({folder.string(), &arm, seed, outcome.stage_ends[stage], *then});
        for (const auto& [pair, match] : matches) {
          if (pair.a == arm.name || pair.b == arm.name) {
            all.back().matches.push_back(match);
          }
        }
      }
    }
  }
}

void observe_run(std::vector<Observation>& all, Plan& plan, const fs::path& folder,
                 const Summary& status) {
  const std::vector<NamedMatch> matches = match_rows(folder);
  for (std::size_t place = 0; const ArmSummary& now : status.arms) {
    ArmPlan& arm = plan.arms.at(place++);
    arm.name = now.name;  // in its own folder, an experiment's arm is planned as a lone one
    const std::vector<DiagnosisRow> rows = diagnosis_rows(folder / arm_subfolder(plan, arm));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double share = std::min(1.0, plan.base.budget.share_used(rows[i].spent));
      all.push_back({folder.string(), &arm, 0, share, now.at(rows[i]), rows[i].diagnosis.against});
      // The logs are in step, unless one has lost rows.
      const ArmSpent* then = i < matches.size() ? find_named(matches[i].arms, arm.name) : nullptr;
      if (then != nullptr && then->spent.games == rows[i].spent.games) {
        all.back().matches.push_back(matches[i]);
      }
    }
  }
}

/// Those in which some arms differ, so that a sweep's values are columns.
std::vector<const Option*> varied_options(std::span<const Plan> plans) {
  std::vector<const Option*> varied;
  for (const Option& option : all_options()) {
    const std::string first = option.write(plans.front().arms.front().config);
    const bool is_varied = std::ranges::any_of(plans, [&](const Plan& plan) {
      return std::ranges::any_of(
          plan.arms, [&](const ArmPlan& arm) { return option.write(arm.config) != first; });
    });
    if (option.key == "trainer" || option.key == "learner.kind" ||
        (is_varied && option.key != "seed" && option.key != "compare.against")) {
      varied.push_back(&option);
    }
  }
  return varied;
}

Json cells_of(const Observation& seen, std::span<const Option* const> options) {
  const Config& config = seen.arm->config;
  const Spent spent = seen.summary.spent;
  const Json diagnosis = record(seen.summary.diagnosis);
  Json cells{{"run", seen.run},
             {"arm", seen.arm->name},
             {"seed", config.seed + seen.seed},
             {"share", seen.share},
             {"share_used", config.own_budget().share_used(spent)}};
  cells.update(record(spent));
  for (const std::string_view noun : cycle_nouns()) {
    cells[plural(noun)] = record(seen.summary).value(plural(noun), Json());
  }
  for (const char* key : {"rating", "rating_low", "rating_high", "beats_random", "takes", "blocks",
                          "top_column_share", "collapsed"}) {
    cells[key] = diagnosis.value(key, Json());
  }
  cells["mistakes"] = seen.summary.diagnosis->mistake_rate();
  for (const Option* option : options) {
    const std::string value = option->write(config);
    const Json plain = Json::parse(value, nullptr, false);
    const bool is_plain = plain.is_number() || plain.is_string();
    cells[option->key] = is_plain ? plain : Json(value == "none" ? "" : value);
  }
  for (const auto& [pair, result, arms, b_looks_ahead] : seen.matches) {
    const bool is_b = pair.b == seen.arm->name && !arms.empty();
    const std::string& rival = is_b ? pair.a : pair.b;
    cells["elo_against_" + rival] = is_b ? 0 - result.elo.estimate : result.elo.estimate;
    cells["score_against_" + rival] = is_b ? 1 - result.all.score() : result.all.score();
  }
  return cells;
}

std::string csv_field(const Json& cell) {
  if (cell.is_string()) {
    return csv_text_field(cell);
  }
  if (cell.is_boolean()) {
    return cell == true ? "1" : "0";
  }
  return cell.is_null() ? "" : cell.dump();
}

}  // namespace

std::string numbers_csv(std::span<const fs::path> folders) {
  std::vector<Plan> plans;
  plans.reserve(folders.size());  // observations point into it
  std::vector<Observation> all;
  for (const fs::path& folder : folders) {
    const Summary status = read_status(folder);
    Plan& plan = plans.emplace_back(stored_plan(folder));
    if (status.study) {
      observe_study(all, plan, folder, *status.study);
    } else {
      observe_run(all, plan, folder, status);
    }
  }
  const std::vector<const Option*> options = varied_options(plans);
  std::vector<std::string> header{"run", "arm", "seed", "share"};
  std::map<std::string, std::size_t> places;
  std::ranges::for_each(header,
                        [&](const std::string& key) { places.emplace(key, places.size()); });
  Rows rows;
  for (const Observation& seen : all) {
    std::vector<std::string>& row = rows.emplace_back(header.size());
    const Json cells = cells_of(seen, options);
    for (const auto& [key, cell] : cells.items()) {
      if (places.emplace(key, header.size()).second) {
        header.push_back(key);
        row.emplace_back();
      }
      row[places[key]] = csv_field(cell);
    }
  }
  std::ranges::transform(header, header.begin(), csv_text_field);
  std::string text = fmt::format("{}\n", fmt::join(header, ","));
  for (std::vector<std::string>& row : rows) {
    row.resize(header.size());
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

}  // namespace c4
