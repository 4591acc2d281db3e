#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

/// The champions that an arm kept along the way. A file's name says when it was kept.
namespace c4 {

struct Milestone {
  std::filesystem::path file;
  std::uint64_t games = 0;
  double seconds = 0;
};

std::filesystem::path milestone_file(const std::filesystem::path& arm_folder, std::uint64_t games,
                                     double seconds);

/// Earliest first.
std::vector<Milestone> list_milestones(const std::filesystem::path& arm_folder);

/// The one nearest to a training time (`5d`) or a number of games (`50000games`). Throws
/// InputError, saying what there is, if none is near.
std::filesystem::path find_milestone(const std::filesystem::path& arm_folder,
                                     std::string_view when);

}  // namespace c4
