#include "lab/run/comparison.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "arena/players/players.hpp"
#include "lab/config/arm_pairs.hpp"

namespace c4 {
namespace {

/// Null if they have none.
const Json* find_match(const Json& matches, const ArmPair& pair) {
  const auto match = std::ranges::find_if(matches, [&](const Json& each) {
    return each.is_object() && each.value("a", Json()) == pair.a &&
           each.value("b", Json()) == pair.b;
  });
  return match == matches.end() ? nullptr : &*match;
}

}  // namespace

Comparison compare_arms(const std::deque<Arm>& arms, const MatchSettings& matches,
                        Workers& workers) {
  Comparison found;
  std::vector<std::unique_ptr<Player>> champions;
  for (const Arm& arm : arms) {
    const Player& champion = *champions.emplace_back(make_model_player(arm.champion()));
    const auto against = [&](const Model& model) {
      return play_match(champion, *make_model_player(model), matches, workers);
    };
    const Diagnosis diagnosis = diagnose(champion, matches, workers);
    Json fields = record(diagnosis);
    fields["against_earlier_self"] = record(against(arm.earlier_self()));
    found.findings.push_back(fmt::format("{} {}", arm.name(), describe(*diagnosis.rating)));
    found.findings.push_back(fmt::format("{} {}", arm.name(), describe(diagnosis)));
    found.findings.push_back(fmt::format("{} {}", arm.name(), describe(diagnosis.habits)));
    if (arm.trainer().cycles() > 1) {
      const MatchResult match = against(*arm.first_champion());
      fields["against_first_champion"] = record(match);
      found.findings.push_back(describe(match, arm.name(), "its first champion"));
    }
    if (const auto& cycle = arm.config().trainer_kind().cycle) {
      fields[fmt::format("{}s", cycle->noun)] = arm.trainer().cycles();
    }
    found.diagnoses[arm.name()] = fields;
  }
  if (arms.size() == 1) {
    found.headline = found.findings.front() + '.';
    return found;
  }
  const std::string& a = arms[1].name();
  const std::string& b = arms[0].name();
  const MatchResult match = play_match(*champions[1], *champions[0], matches, workers);
  found.match = joined(joined({{"a", a}, {"b", b}}, record(match)), {{"arms", spent_by_arm(arms)}});
  found.verdict = verdict(match.elo, a, b);
  found.headline = verdict_sentence(match, a, b);
  found.findings.push_back(describe(match, a, b));
  return found;
}

bool meet_opponents(Comparison& found, const std::deque<Arm>& arms, const Opponents& opponents,
                    const MatchSettings& matches, Workers& workers) {
  const Json before = found.diagnoses;
  for (const Arm& arm : arms) {
    Json& diagnosis = found.diagnoses[arm.name()];
    const Json earlier = diagnosis.value("against", Json::array());
    diagnosis.erase("against");
    for (const std::string& name : arm.config().against) {
      if (const Json* known = find_match(earlier, {arm.name(), name});
          known != nullptr && known->at("games") == matches.games) {
        diagnosis["against"].push_back(*known);
        continue;
      }
      const MatchResult match =
          play_match(*make_model_player(arm.champion()), *opponents.at(name), matches, workers);
      diagnosis["against"].push_back(joined({{"a", arm.name()}, {"b", name}}, record(match)));
    }
  }
  return found.diagnoses != before;
}

}  // namespace c4
