#pragma once

#include <span>
#include <vector>

#include "genetic/settings.hpp"
#include "train/populations/population.hpp"

/// Who plays whom. The pairs of a round are disjoint.
namespace c4 {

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

}  // namespace c4
