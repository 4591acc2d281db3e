#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

/// The champions that an arm kept along the way. A file's name says when it was kept.
namespace c4 {

struct Milestone {
  fs::path file;
  std::uint64_t games = 0;
  double seconds = 0;
};

fs::path milestone_file(const fs::path& arm_folder, std::uint64_t games, double seconds);

/// Earliest first.
std::vector<Milestone> list_milestones(const fs::path& arm_folder);

struct FoundMilestone {
  fs::path file;
  std::string description;  ///< what the arm had spent by then
};

/// The one nearest to a share of the budget (`40%`), a number of games (`50000games`) or a time
/// (`5d`), which is processor time if the budget is. Throws InputError, saying what there is, if
/// none is near.
FoundMilestone find_milestone(const fs::path& arm_folder, std::string_view when);

}  // namespace c4
