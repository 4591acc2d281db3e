#pragma once

#include <optional>
#include <vector>

#include "arena/matches/play_games.hpp"

namespace c4 {

/// A position, and what a network should come to say about it.
struct Example {
  Board board;
  ColumnScores policy{};
  float value = 0;

  [[nodiscard]] Example mirror_image() const;
};

/// Appends the positions of a finished game that its players thought about, last first. With
/// `only`, just those where that seat moved. The value is the lambda-return.
void add_examples(std::vector<Example>& examples, const SeatedGame& finished,
                  std::optional<Seat> only, double lambda);

}  // namespace c4
