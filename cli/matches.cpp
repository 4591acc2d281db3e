#include "cli/matches.hpp"

#include "lab/output/records.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {

void Field::print(const Arguments& arguments, Json json, const std::string& text) const {
  std::vector<std::string> all = caveats;
  json["faults"] = Json::array();
  for (std::size_t i = 0; i < players.size(); ++i) {
    if (const Faults faults = players[i]->faults(); faults.total() > 0) {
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
    const PlayerSpec spec = parse_player(name);
    const Player& player = *field.players.emplace_back(make_player(name, spec));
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
