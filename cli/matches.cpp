#include "cli/matches.hpp"

#include "lab/store/players.hpp"

namespace c4::cli {

Field assemble(const std::vector<std::string>& names, Workers& workers) {
  Field field;
  std::vector<std::string> helped;
  std::vector<std::string> unaided;
  for (const std::string& name : names) {
    const PlayerSpec spec = parse_player(name);
    const Player& player = *field.players.emplace_back(make_player(spec));
    if (spec.model && player.looks_ahead()) {
      helped.push_back(name);
    } else if (spec.model) {
      unaided.push_back(name);
      if (const auto caveat = collapse_caveat(name, measure_habits(player, workers), true)) {
        field.caveats.push_back(*caveat);
      }
    }
  }
  if (!helped.empty() && !unaided.empty()) {
    field.caveats.push_back(look_ahead_caveat(helped, unaided));
  }
  return field;
}

}  // namespace c4::cli
