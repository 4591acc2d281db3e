#include "genetic/operators.hpp"

namespace c4 {

std::vector<Pairing> round_pairings(int members, int round) {
  // Members on the circle pair off across the line through `round`, who is left over. It plays the
  // one member outside the circle, or has a bye if there is none.
  const int circle = round_count(members);
  std::vector<Pairing> pairings;
  if (members > circle) {
    pairings.push_back({.a = round, .b = circle});
  }
  for (int offset = 1; offset <= circle / 2; ++offset) {
    pairings.push_back({.a = (round + offset) % circle,
                        .b = (round + circle - offset) % circle,
                        .number = static_cast<int>(pairings.size())});
  }
  return pairings;
}

std::vector<Pairing> neighbour_pairings(std::span<const int> order) {
  std::vector<Pairing> pairings(order.size() / 2);
  for (int i = 0; i < std::ssize(pairings); ++i) {
    pairings[i] = {.a = order[2 * i], .b = order[(2 * i) + 1], .number = i};
  }
  return pairings;
}

std::vector<Pairing> hall_pairings(int members, int champions, int round) {
  std::vector<Pairing> pairings(champions);
  for (int i = 0; i < champions; ++i) {
    pairings[i] = {.a = (round + i) % members, .b = members + i, .number = i};
  }
  return pairings;
}

}  // namespace c4
