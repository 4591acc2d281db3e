#include "cli/matches.hpp"

#include "arena/players/outside/outside_player.hpp"
#include "lab/output/records.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {

void require_a_move(const std::string& name, const Player& player) {
  if (const Faults faults = player.faults(); faults.total() > 0 && !faults.has_moved) {
    faults.raise(fmt::format("{} never made a move: ", name));
  }
}

void Field::print(const Arguments& arguments, Json json, const std::string& text) const {
  std::vector<std::string> all = caveats;
  json["faults"] = Json::array();
  for (std::size_t i = 0; i < players.size(); ++i) {
    if (const Faults faults = players[i]->faults(); faults.total() > 0) {
      if (faults.crashes > 0) {
        require_a_move(names[i], *players[i]);
      }
      json["faults"].push_back(joined({{"player", names[i]}}, record(faults)));
      all.push_back(fault_caveat(names[i], faults));
    }
  }
  json["caveats"] = all;
  arguments.print(json, caveat_lines(all) + text);
}

Field assemble(const std::vector<std::string>& names, Workers& workers) {
  Field field{.names = names};
  std::vector<std::string> helped;
  std::vector<std::string> unaided;
  for (const std::string& name : names) {
    const PlayerSpec& spec = field.specs.emplace_back(parse_player(name));
    const Player& player = *field.players.emplace_back(make_player(name, spec));
    if (is_network(spec)) {
      (player.looks_ahead() ? helped : unaided).push_back(name);
    }
    if (spec.model && !player.looks_ahead()) {
      // By a second player, so that the faults are those of the games alone.
      const Habits habits = measure_habits(*make_player(name, spec), workers);
      if (const auto caveat = collapse_caveat(name, habits, names.size() > 1)) {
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
