#include "genetic/lineage.hpp"

#include <map>

namespace c4 {

Json record(const Lineage& lineage) {
  Json json{{"id", lineage.id},
            {"parent", lineage.parent ? Json(*lineage.parent) : Json()},
            {"born", lineage.born},
            {"rate_factor", lineage.traits.rate},
            {"momentum_factor", lineage.traits.momentum}};
  if (!lineage.values.empty()) {
    json["values"] = lineage.values;
  }
  return json;
}

Json record(const Placing& placing) {
  return joined(record(placing.lineage), {{"wins", placing.wins}, {"culled", placing.is_culled}});
}

Json record(const GenerationReport& generation) {
  const std::vector<Placing>& ranking = generation.ranking;
  std::map<std::uint64_t, std::uint64_t> wins;
  for (const Placing& placing : ranking) {
    wins[placing.lineage.id] = placing.wins;
  }
  int children = 0;
  int ahead = 0;
  int level = 0;
  for (const auto& [lineage, own_wins, is_culled] : ranking) {
    if (lineage.parent && wins.contains(*lineage.parent) && lineage.born + 1 == generation.number) {
      ++children;
      ahead += own_wins > wins.at(*lineage.parent) ? 1 : 0;
      level += own_wins == wins.at(*lineage.parent) ? 1 : 0;
    }
  }
  return {{"generation", generation.number},   {"winner", record(ranking.front())},
          {"best_wins", ranking.front().wins}, {"median_wins", ranking[ranking.size() / 2].wins},
          {"worst_wins", ranking.back().wins}, {"children", children},
          {"children_ahead", ahead},           {"children_level", level},
          {"diverged", generation.diverged}};
}

}  // namespace c4
