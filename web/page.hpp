#pragma once

#include <map>
#include <span>
#include <string>

#include "arena/players/player_spec.hpp"

namespace c4 {

inline constexpr std::size_t max_page_players = 64;
inline constexpr std::int64_t max_page_weights = 25'000'000;

struct PagePlayer {
  std::string name;
  PlayerSpec spec;
  std::string about;
  bool is_exported = false;       ///< or else it is one that every page has
  std::map<int, double> ratings;  ///< by level, for at least one
  double scale = 1;  ///< how far this board's ratings reach, against the standard board's
};

struct PageModule {
  /// One file with all that it needs inside. It opens on the first player.
  std::string (*write)(std::span<const PagePlayer> players);
};

}  // namespace c4

extern "C" const c4::PageModule* c4lab_page_module();
