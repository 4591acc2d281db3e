#include "lab/output/report/numbers.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "base/table.hpp"
#include "lab/config/options.hpp"
#include "lab/output/status.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/seed.hpp"
#include "lab/study/stages.hpp"

namespace c4 {
namespace {

namespace fs = std::filesystem;

/// An arm's champion at one comparison.
struct Observation {
  std::string run;
  const ArmPlan* arm = nullptr;
  int seed = 0;  ///< counting from 0
  double share = 0;
  Json summary;               ///< the arm's, as it was then
  std::vector<Json> matches;  ///< its own, on either side
};

void observe_study(std::vector<Observation>& all, const Plan& study, const fs::path& folder) {
  const std::vector<double> ends = stage_ends(study.base);
  for (int seed = 0; seed < study.base.seeds; ++seed) {
    const SeedState state = read_seed(study, folder, seed);
    for (const ArmPlan& arm : study.arms) {
      for (std::size_t stage = 0; stage < ends.size(); ++stage) {
        const auto& [arms, matches] = state.stages[stage];
        if (!arms.contains(arm.name)) {
          continue;
        }
        all.push_back({folder.string(), &arm, seed, ends[stage], arms.at(arm.name)});
        for (const auto& [pair, match] : matches) {
          if (pair.a == arm.name || pair.b == arm.name) {
            all.back().matches.push_back(match);
          }
        }
      }
    }
  }
}

void observe_run(std::vector<Observation>& all, const Plan& plan, const fs::path& folder,
                 const Json& status) {
  const Json arms = arms_of(status);
  const std::vector<Json> matches = match_rows(folder);
  for (const ArmPlan& arm : arms.empty() ? std::span<const ArmPlan>() : plan.arms) {
    const Json& now = plan.kind == RunKind::train ? status : arms.at(arm.name);
    const std::vector<Json> rows = diagnosis_rows(folder / arm_subfolder(plan, arm));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double share = std::min(1.0, plan.base.budget.share_used(from_record<Spent>(rows[i])));
      all.push_back({folder.string(), &arm, 0, share, arm_at(now, rows[i]),
                     rows[i].value("against", std::vector<Json>())});
      // The logs are in step, unless one has lost rows.
      if (i < matches.size() && matches[i]["arms"].at(arm.name).at("games") == rows[i]["games"]) {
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
  const Spent spent = from_record<Spent>(seen.summary);
  const Json& diagnosis = seen.summary.at("diagnosis");
  Json cells{{"run", seen.run},
             {"arm", seen.arm->name},
             {"seed", config.seed + seen.seed},
             {"share", seen.share},
             {"share_used", config.own_budget().share_used(spent)}};
  cells.update(record(spent));
  cells["generations"] = seen.summary.value("generations", Json());
  for (const char* key : {"rating", "rating_low", "rating_high", "beats_random", "takes", "blocks",
                          "top_column_share", "collapsed"}) {
    cells[key] = diagnosis.value(key, Json());
  }
  cells["mistakes"] = diagnosis.at("grade").at("of_all").at("rate");
  for (const Option* option : options) {
    const std::string value = option->write(config);
    const Json plain = Json::parse(value, nullptr, false);
    const bool is_plain = plain.is_number() || plain.is_string();
    cells[option->key] = is_plain ? plain : Json(value == "none" ? "" : value);
  }
  for (const Json& match : seen.matches) {
    const bool is_b = match.at("b") == seen.arm->name && match.contains("arms");
    const std::string rival = match.at(is_b ? "a" : "b");
    const double elo = match.at("elo");
    const double score = match.at("score");
    cells["elo_against_" + rival] = is_b ? 0 - elo : elo;
    cells["score_against_" + rival] = is_b ? 1 - score : score;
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
    const Json status = read_status(folder);
    Plan& plan = plans.emplace_back(stored_plan(folder));
    if (plan.is_study()) {
      observe_study(all, plan, folder);
    } else {
      plan.arms.front().name = status.value("arm", plan.arms.front().name);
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
