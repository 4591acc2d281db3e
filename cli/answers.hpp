#pragma once

#include <functional>
#include <span>

#include "base/workers.hpp"
#include "cli/command.hpp"
#include "engine/move_scores.hpp"

namespace c4::cli {

/// What a command says about one position.
struct Answer {
  Json fields;
  std::string text;  ///< follows the position on its line

  /// Appends `s1 ... s7`, with `x` or null for a full column.
  void add_scores(const MoveScores& scores);
};

/// Answers the positions on the workers' threads. Prints each, in order, as soon as it
/// can: as a line, or with `--json` as part of one object.
void print_answers(const Arguments& arguments, std::span<const Game> positions, Workers& workers,
                   const std::function<Answer(std::size_t)>& answer);

}  // namespace c4::cli
