#include "arena/matches/tournament.hpp"

#include <algorithm>
#include <numeric>

namespace c4 {

Tally Tournament::total(int player) const {
  Tally sum;
  for (const Tally& tally : cross_table[player]) {
    sum += tally;
  }
  return sum;
}

Tournament play_tournament(
    std::span<const std::unique_ptr<Player>> players, const MatchSettings& settings,
    std::optional<int> anchor, Workers& workers,
    const std::function<void(const Encounter&, std::span<const SeatedGame>)>& after_match,
    const PairsEnded& ended) {
  const int count = static_cast<int>(players.size());
  Tournament tournament{.anchor = anchor,
                        .cross_table = std::vector(count, std::vector<Tally>(count)),
                        .ranking = std::vector<int>(count)};
  std::vector<SeatedGame> games;
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count; ++b) {
      const MatchResult result =
          play_match(*players[a], *players[b], settings, workers, &games, ended);
      tournament.cross_table[a][b] = result.all;
      tournament.cross_table[b][a] = {
          .wins = result.all.losses, .draws = result.all.draws, .losses = result.all.wins};
      tournament.encounters.push_back(
          {.a = a, .b = b, .result = result, .half_points = half_points_by_pair(games)});
      after_match(tournament.encounters.back(), games);
    }
  }
  tournament.ratings = rate_field(count, tournament.encounters, anchor);
  std::iota(tournament.ranking.begin(), tournament.ranking.end(), 0);
  std::ranges::stable_sort(tournament.ranking, std::greater(),
                           [&](int player) { return tournament.ratings[player].estimate; });
  return tournament;
}

}  // namespace c4
