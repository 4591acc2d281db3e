#include "lab/job/comparison.hpp"

#include <bit>

#include "arena/players/players.hpp"
#include "lab/store/milestones.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// Of many milestones it takes every second, then every fourth, and so on. So those that it takes
/// have all played each other.
std::vector<EarlierMatch> meet_earlier_champions(const Arm& arm, const Player& champion,
                                                 MatchSettings matches, Workers& workers) {
  matches.games = std::min(matches.games, most_games_against_earlier);
  const std::vector<Milestone> milestones = list_milestones(arm.folder().path());
  const std::size_t stride = std::bit_ceil(1 + (milestones.size() / (most_earlier_champions + 1)));
  std::vector<EarlierMatch> played;
  for (std::size_t i = stride - 1; i < milestones.size(); i += stride) {
    const std::optional<Model> earlier = whole_model(milestones[i].file);
    if (earlier && milestones[i].games < arm.spent().games) {
      played.push_back(
          {.after_games = milestones[i].games,
           .tally = play_match(champion, *make_model_player(*earlier), matches, workers).all});
    }
  }
  return played;
}

}  // namespace

ArmDiagnosis diagnose(const Arm& arm, Workers& workers) {
  const MatchSettings matches = matches_of(arm.config());
  const std::unique_ptr<Player> champion = make_model_player(arm.champion());
  const auto against = [&](const Model& model) {
    return play_match(*champion, *make_model_player(model), matches, workers);
  };
  return {diagnose(*champion, matches, workers), against(arm.earlier_self()),
          arm.trainer().cycles() > 1 ? std::optional(against(*arm.first_champion())) : std::nullopt,
          arm.cycles(), meet_earlier_champions(arm, *champion, matches, workers)};
}

bool meet_opponents(std::vector<NamedMatch>& against, const Arm& arm, const Opponents& opponents,
                    Workers& workers) {
  const MatchSettings matches = matches_of(arm.config());
  const std::vector<NamedMatch> earlier = std::exchange(against, {});
  bool has_played = false;
  for (const std::string& name : arm.config().against) {
    const auto known = std::ranges::find_if(earlier, [&](const NamedMatch& match) {
      return match.pair.b == name && std::cmp_equal(match.result.all.games(), matches.games);
    });
    has_played |= known == earlier.end();
    against.push_back(known != earlier.end()
                          ? *known
                          : NamedMatch{{arm.name(), name},
                                       play_match(*make_model_player(arm.champion()),
                                                  *opponents.at(name).player, matches, workers)});
    against.back().b_looks_ahead = opponents.at(name).looks_ahead;
  }
  return has_played ||
         !std::ranges::equal(against, earlier, {}, &NamedMatch::pair, &NamedMatch::pair);
}

}  // namespace c4
