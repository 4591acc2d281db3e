#include "arena/milestones.hpp"

#include <algorithm>
#include <cmath>

#include "arena/run_files.hpp"
#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view after_games = "games-";
constexpr std::string_view after_seconds = "s.safetensors";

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
  std::ranges::sort(milestones, {}, &Milestone::games);
  return milestones;
}

fs::path find_milestone(const fs::path& arm_folder, std::string_view when) {
  const bool in_games = when.ends_with("games") || as_number(when);
  const double wanted = in_games ? static_cast<double>(parse_whole_number(
                                       when.substr(0, when.find("games")), 1, largest_whole_number))
                                 : parse_duration(when);
  const std::vector<Milestone> milestones = list_milestones(arm_folder);
  if (milestones.empty()) {
    throw InputError("{} has no milestone; each arm keeps one at a comparison",
                     arm_folder.string());
  }
  const auto distance = [&](const Milestone& milestone) {
    return std::abs((in_games ? static_cast<double>(milestone.games) : milestone.seconds) - wanted);
  };
  const Milestone nearest = std::ranges::min(milestones, {}, distance);
  // A comparison waits for the end of a step, so a milestone comes a little after its mark.
  if (distance(nearest) > std::max(wanted / 10, in_games ? 0 : 0.5)) {
    throw InputError("no milestone is within 10% of {}; the nearest is at {}, or {}games",
                     quote(when), rough_duration(nearest.seconds), nearest.games);
  }
  return nearest.file;
}

}  // namespace c4
