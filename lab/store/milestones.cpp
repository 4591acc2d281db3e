#include "lab/store/milestones.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr std::string_view after_games = "games-";
constexpr std::string_view after_seconds = "s.safetensors";

/// Only the metrics know a milestone's processor time.
std::map<fs::path, Spent> spent_by_milestone(const fs::path& arm_folder, const Budget& budget) {
  const std::vector<DiagnosisRow> rows = diagnosis_rows(arm_folder);
  std::map<fs::path, Spent> spent;
  for (const Milestone& milestone : list_milestones(arm_folder)) {
    // A user's trainer need not play between two milestones.
    const auto row = std::ranges::min_element(rows, {}, [&](const DiagnosisRow& one) {
      return std::pair(one.spent.games != milestone.games,
                       std::abs(one.spent.train_seconds - milestone.seconds));
    });
    const bool is_logged = row != rows.end() && row->spent.games == milestone.games;
    if (is_logged || !budget.cpu) {
      spent[milestone.file] = {.games = milestone.games,
                               .train_seconds = milestone.seconds,
                               .cpu_seconds = is_logged ? row->spent.cpu_seconds : 0};
    }
  }
  return spent;
}

/// With limits on both clocks, the one that runs out first is the run's.
bool counts_processor_time(const Budget& budget, const Spent& spent) {
  return budget.cpu && Budget{.cpu = budget.cpu}.share_used(spent) >=
                           Budget{.time = budget.time}.share_used(spent);
}

/// The budget that would end at that moment.
Budget budget_until(std::string_view when, const Budget& whole, bool is_processor_time) {
  if (when.ends_with('%')) {
    if (whole == Budget{}) {
      throw InputError("there is no {} to say what the budget is", config_file_name);
    }
    return whole.times(parse_number(when.substr(0, when.size() - 1), 0.001, 1e6) / 100);
  }
  if (when.ends_with("games") || as_number(when)) {
    return {.games =
                parse_whole_number(when.substr(0, when.find("games")), 1, largest_whole_number)};
  }
  return is_processor_time ? Budget{.cpu = parse_duration(when)}
                           : Budget{.time = parse_duration(when)};
}

std::string describe_moment(const Spent& spent, const Budget& whole) {
  const bool is_cpu = counts_processor_time(whole, spent);
  return fmt::format(
      "{} of {} and {}{}", rough_duration(is_cpu ? spent.cpu_seconds : spent.train_seconds),
      is_cpu ? "processor time" : "training", counted(spent.games, "game"),
      whole == Budget{}
          ? ""
          : fmt::format(", which is {:.0f}% of the budget", 100 * whole.share_used(spent)));
}

}  // namespace

fs::path milestone_file(const fs::path& arm_folder, std::uint64_t games, double seconds) {
  return arm_folder / milestones_folder_name /
         fmt::format("{}{}{:.3f}{}", games, after_games, seconds, after_seconds);
}

std::vector<Milestone> list_milestones(const fs::path& arm_folder) {
  std::vector<Milestone> milestones;
  std::error_code missing;
  for (const fs::path& file :
       fs::directory_iterator(arm_folder / milestones_folder_name, missing)) {
    std::string name = file.filename().string();
    const std::size_t middle = name.find(after_games);
    if (middle == std::string::npos || !name.ends_with(after_seconds)) {
      continue;
    }
    name.resize(name.size() - after_seconds.size());
    const std::optional<double> games = as_number(name.substr(0, middle));
    const std::optional<double> seconds = as_number(name.substr(middle + after_games.size()));
    if (games && seconds) {
      milestones.push_back({file, static_cast<std::uint64_t>(*games), *seconds});
    }
  }
  std::ranges::sort(milestones, {},
                    [](const Milestone& one) { return std::pair(one.games, one.seconds); });
  return milestones;
}

FoundMilestone find_milestone(const fs::path& arm_folder, std::string_view when) {
  const Budget whole =
      fs::exists(arm_folder / config_file_name) ? stored_plan(arm_folder).base.budget : Budget{};
  const std::map<fs::path, Spent> milestones = spent_by_milestone(arm_folder, whole);
  if (milestones.empty()) {
    throw InputError("{} has no milestone; each arm keeps one at a comparison",
                     arm_folder.string());
  }
  const Budget wanted =
      budget_until(when, whole, counts_processor_time(whole, milestones.begin()->second));
  const auto miss = [&](const auto& milestone) {
    return std::abs(wanted.share_used(milestone.second) - 1);
  };
  const auto& nearest = *std::ranges::min_element(milestones, {}, miss);
  const bool is_past_the_last = std::ranges::all_of(
      milestones, [&](const auto& milestone) { return wanted.share_used(milestone.second) < 1; });
  // A comparison waits for the end of a step, so a milestone comes a little after its mark.
  constexpr double half_a_second = 0.5;
  const double seconds = wanted.time.value_or(wanted.cpu.value_or(longest_duration));
  const std::string description = describe_moment(nearest.second, whole);
  if (miss(nearest) > std::max(is_past_the_last ? 0.1 : 1.0 / 3, half_a_second / seconds)) {
    throw InputError("no milestone is near {}; the nearest is after {}", quote(when), description);
  }
  return {.file = nearest.first, .description = description};
}

}  // namespace c4
