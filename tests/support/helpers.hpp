#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "base/input_error.hpp"
#include "base/workers.hpp"
#include "engine/notation.hpp"
#include "engine/random.hpp"
#include "tests/support/temporary_folder.hpp"

namespace c4 {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The message of the InputError that the call throws, or "no error".
template <class Call>
std::string refusal(Call call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline Workers& one_thread() {
  static Workers workers(1);
  return workers;
}

inline Board board_of(std::string_view moves) { return parse_position(moves).board(); }

inline Game random_game(Rng rng) {
  Game game;
  while (game.status() == Status::playing) {
    game.play(random_move(game.board(), rng));
  }
  return game;
}

/// A position that is not over, from any stage of a random game.
inline Game random_position(Rng rng) {
  const Game whole = random_game(rng.stream("game"));
  return whole.up_to(static_cast<int>(rng.below(whole.moves().size())));
}

inline std::vector<Board> random_boards(std::size_t count, Rng rng) {
  std::vector<Board> boards(count);
  for (std::size_t i = 0; i < count; ++i) {
    boards[i] = random_position(rng.stream(i)).board();
  }
  return boards;
}

inline constexpr const char* drawn_game = "547125662261271266215743771576315353334444";

}  // namespace c4
