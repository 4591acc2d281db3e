#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "lab/config/options.hpp"
#include "lab/experiment/summary.hpp"
#include "lab/output/report/report.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/records.hpp"
#include "lab/store/results.hpp"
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

/// Several seeds line up by their stages. One seed has every comparison.
void observe(std::vector<Observation>& all, const Summary& status, const fs::path& folder) {
  const auto add = [&](const SeedState& seed, const ArmSummary& then, double share) {
    Observation& seen = all.emplace_back(Observation{
        folder.string(), find_named(status.plan.arms, then.name),
        static_cast<int>(&seed - status.seeds.data()), share, then, then.diagnosis->against});
    std::ranges::copy_if(seed.matches, std::back_inserter(seen.matches),
                         [&](const NamedMatch& match) {
                           const ArmSpent* own = find_named(match.arms, then.name);
                           return own != nullptr && own->spent.games == then.spent.games &&
                                  own->spent.steps == then.spent.steps;
                         });
  };
  for (const SeedState& seed : status.seeds) {
    for (const ArmSummary& now : seed.arms) {
      const Budget budget = find_named(status.plan.arms, now.name)->config.own_budget();
      for (const DiagnosisRow& row :
           status.seeds.size() == 1 ? seed.diagnoses.at(now.name) : std::vector<DiagnosisRow>()) {
        add(seed, now.at(row), std::min(1.0, budget.share_used(row.spent)));
      }
      for (const Standing& standing : seed.stages) {
        if (const ArmSummary* then = find_named(standing.arms, now.name);
            then != nullptr && status.seeds.size() > 1) {
          add(seed, *then, standing.share);
        }
      }
    }
  }
}

/// The keys in which some arms differ, so that a sweep's values are columns.
std::vector<const Option*> varied_options(std::span<const Plan> plans) {
  std::vector<const Option*> varied;
  std::vector<ArmPlan> arms;
  for (const Plan& plan : plans) {
    append(arms, plan.arms);
  }
  for (const Option& option : options_of(arms)) {
    const std::string first = option.write(arms.front().config);
    const bool is_varied = std::ranges::any_of(
        arms, [&](const ArmPlan& arm) { return option.write(arm.config) != first; });
    if (option.key == "trainer" || option.key == "learner.kind" ||
        (is_varied && option.key != "seed" && option.key != "as_arm" &&
         option.key != "compare.against")) {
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
  cells["trainer"] = bare_name(config.trainer_name());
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
  const std::vector<Summary> statuses = mapped(folders, read_status);
  std::vector<Observation> all;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    observe(all, statuses[i], folders[i]);
  }
  const std::vector<const Option*> options = varied_options(mapped(statuses, &Summary::plan));
  const std::vector<Json> rows =
      mapped(all, [&](const Observation& seen) { return cells_of(seen, options); });
  Json columns{{"run", {}}, {"arm", {}}, {"seed", {}}, {"share", {}}};
  for (const Json& row : rows) {
    columns.update(row);
  }
  const auto line = [&](const auto& field) {
    return fmt::format("{}\n",
                       fmt::join(mapped(columns.get_ref<const Json::object_t&>(), field), ","));
  };
  std::string text = line([](const auto& column) { return csv_text_field(column.first); });
  for (const Json& row : rows) {
    text += line([&](const auto& column) { return csv_field(row.value(column.first, Json())); });
  }
  return text;
}

}  // namespace c4
