#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/random.hpp"
#include "genetic/settings.hpp"
#include "train/populations/population.hpp"

namespace c4 {

/// Members by games won, best first, with ties in random order.
std::vector<int> rank_by_wins(std::span<const std::uint64_t> wins, Rng rng);

struct Ranking {
  std::vector<int> members;  ///< best first
  int diverged = 0;          ///< the last so many
};

/// A child of `parent` takes the place of `removed`. In a crossover, `mate` is its other parent.
struct Replacement {
  int parent = 0;
  int mate = 0;
  int removed = 0;
};

/// Replaces `cull` members, or more if more have diverged. Those are always removed, and are never
/// parents.
///
/// Under `best` the last go, and the survivors are parents in turn. Otherwise each member that goes
/// lost a tournament among those outside the elite, and each parent won one among all. `random` is
/// tournaments of one.
std::vector<Replacement> plan_cull(const Ranking& ranking, int cull,
                                   const SelectionSettings& settings, Rng rng);

// Who plays whom. The pairs of a round are disjoint.

/// Of a round robin. An odd population needs one more, since each member sits one out.
constexpr int round_count(int members) { return members % 2 == 0 ? members - 1 : members; }

/// The rounds of a generation in which members play each other.
constexpr int round_count(const GeneticSettings& settings) {
  return settings.pairing == PairingKind::all ? round_count(settings.population) : settings.rounds;
}

/// A round by the circle method. Over all rounds, each pair meets once.
std::vector<Pairing> round_pairings(int members, int round);

/// The first with the second, the third with the fourth, and so on.
std::vector<Pairing> neighbour_pairings(std::span<const int> order);

/// Each past champion, whose indices follow the members', is `b` to a member. Over as many rounds
/// as there are members, each meets them all.
std::vector<Pairing> hall_pairings(int members, int champions, int round);

// How a child comes to differ from its parent.

/// Each of so many weights becomes one parent's, or the mean of both.
std::vector<Heritage> draw_crossover(std::size_t weights, CrossoverKind kind, Rng rng);

/// Changes a share `rate` of so many weights, each by its own draw. A share that is no whole number
/// of weights is rounded at random, so that it holds on average.
std::vector<WeightChange> draw_mutation(std::size_t weights, const MutationSettings& settings,
                                        Rng rng);

/// Each stays within a hundredth and a hundred times the config's value.
Traits mutated(Traits traits, const MutationSettings& settings, Rng rng);

}  // namespace c4
