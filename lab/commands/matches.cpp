#include "lab/commands/matches.hpp"

#include "arena/players/outside/outside_player.hpp"
#include "lab/output/caveats.hpp"
#include "lab/store/players.hpp"

namespace c4 {

Field::Field(const std::vector<std::string>& given, Context& context) : names(given) {
  for (const std::string& name : names) {
    players.push_back(make_player(name, specs.emplace_back(parse_player(name, context))));
  }
}

void Field::examine(Workers& workers) {
  std::vector<std::string> helped;
  std::vector<std::string> unaided;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_network(specs[i])) {
      (players[i]->looks_ahead() ? helped : unaided).push_back(names[i]);
    }
    if (specs[i].model && !players[i]->looks_ahead()) {
      // By a second player, so that the faults are those of the games alone.
      const Habits habits = measure_habits(*make_player(specs[i]), workers);
      if (const auto caveat = collapse_caveat(names[i], habits, names.size() > 1)) {
        caveats.push_back(*caveat);
      }
    }
  }
  if (!helped.empty() && !unaided.empty()) {
    caveats.push_back(look_ahead_caveat(helped, unaided));
  }
}

void Field::require_a_move(std::size_t player) const {
  if (const Faults faults = players[player]->faults(); faults.total() > 0 && !faults.has_moved) {
    faults.raise(fmt::format("{} never made a move: ", names[player]));
  }
}

Measured Field::measured() const {
  Measured all{.players = names, .caveats = caveats};
  for (std::size_t i = 0; i < players.size(); ++i) {
    const Faults faults = players[i]->faults();
    if (faults.crashes > 0) {
      require_a_move(i);
    }
    if (faults.total() > 0) {
      all.faults.emplace_back(names[i], faults);
      all.caveats.push_back(fault_caveat(names[i], faults));
    }
  }
  return all;
}

Reply measured_reply(const Measured& result, Json json, std::string text) {
  json["faults"] = mapped(result.faults, [](const auto& each) {
    return joined({{"player", each.first}}, record(each.second));
  });
  json["caveats"] = result.caveats;
  return {std::move(json), std::move(text), result, result.caveats};
}

std::vector<Parameter> with_match_parameters(MatchRequest& request, std::vector<Parameter> own) {
  own.insert(
      own.end(),
      {parameter("--games", request.match.games, "Games in a match; even", parse_match_games),
       parameter("--opening-plies", request.match.opening_plies,
                 "Moves in each opening (default: the fewest that make all distinct)",
                 whole(0, max_opening_plies)),
       parameter("--save-games", request.save_games, "Write the games here, for `replay`",
                 output_file({".txt"}), "FILE"),
       seed_parameter(request.match.seed), threads_parameter(request.threads)});
  return own;
}

std::vector<SeatedGame> MatchSoFar::games() const {
  std::vector<SeatedGame> all;
  for (const auto& [place, pairs] : batches_) {
    append(all, pairs);
  }
  return all;
}

MatchResult MatchSoFar::result(const MatchSettings& settings) const {
  MatchResult match = batches_.empty() ? MatchResult() : score_pairs(games());
  match.opening_plies = opening_plies_of(settings);
  return match;
}

}  // namespace c4
