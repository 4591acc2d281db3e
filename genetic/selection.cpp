#include <algorithm>
#include <functional>
#include <numeric>

#include "genetic/operators.hpp"

namespace c4 {
namespace {

/// The best of so many draws from the places 0 to count - 1.
std::size_t tournament_winner(std::size_t count, int entrants, Rng& rng) {
  std::size_t winner = rng.below(count);
  while (--entrants > 0) {
    winner = std::min<std::size_t>(winner, rng.below(count));
  }
  return winner;
}

std::vector<Replacement> replace_the_last(std::span<const int> ranking, int cull, Rng rng) {
  const std::size_t survivors = ranking.size() - cull;
  std::vector<Replacement> replacements;
  for (std::size_t place = survivors; place < ranking.size(); ++place) {
    const std::size_t parent = place % survivors;
    const std::size_t mate = (parent + 1 + rng.below(survivors - 1)) % survivors;
    replacements.push_back(
        {.parent = ranking[parent], .mate = ranking[mate], .removed = ranking[place]});
  }
  return replacements;
}

}  // namespace

std::vector<int> rank_by_wins(std::span<const std::uint64_t> wins, Rng rng) {
  std::vector<int> ranking(wins.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  rng.pick_to_front(ranking, ranking.size());
  std::ranges::stable_sort(ranking, std::greater(), [&](int member) { return wins[member]; });
  return ranking;
}

std::vector<Replacement> plan_cull(const Ranking& ranking, int cull,
                                   const SelectionSettings& settings, Rng rng) {
  const auto& [members, diverged] = ranking;
  cull = std::max(cull, diverged);
  if (settings.kind == SelectionKind::best) {
    return replace_the_last(members, cull, rng);
  }
  const int entrants = settings.kind == SelectionKind::random ? 1 : settings.tournament;
  const auto parent = [&] {
    return members[tournament_winner(members.size() - diverged, entrants, rng)];
  };
  std::vector<int> worst_first(members.rbegin(), members.rend());
  std::vector<Replacement> replacements(cull);
  for (int i = 0; i < cull; ++i) {
    const std::size_t loser =
        i < diverged ? 0 : tournament_winner(worst_first.size() - settings.elite, entrants, rng);
    replacements[i] = {.parent = parent(), .mate = parent(), .removed = worst_first[loser]};
    worst_first.erase(worst_first.begin() + static_cast<std::ptrdiff_t>(loser));
  }
  return replacements;
}

}  // namespace c4
