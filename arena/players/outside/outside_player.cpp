#include "arena/players/outside/outside_player.hpp"

#include "base/clocks.hpp"
#include "base/numbers.hpp"

namespace c4 {

Misplay hang(double seconds) {
  return {&Faults::hangs, "it gave no answer in " + exact_duration(seconds)};
}

MoveScores only(Column chosen, const Board& board) {
  return score_each_move(board, [&](Column column) { return column == chosen ? 1 : 0; });
}

std::vector<Board> sample_boards() {
  constexpr std::size_t count = 100;
  std::vector<Board> boards;
  Rng rng;
  for (Board board; boards.size() < count; board = board.is_over() ? Board() : board) {
    boards.push_back(board);
    board = board.after(random_move(board, rng));
  }
  return boards;
}

OutsidePlayer::OutsidePlayer(const PlayerSpec& spec)
    : timeout_(parse_duration(spec.options.at("timeout"))) {}

MoveScores OutsidePlayer::scores(const Board& board) const {
  Rng rng;
  return only(move(board, rng), board);
}

bool OutsidePlayer::is_given_up() const {
  const std::scoped_lock lock(mutex_);
  return wall_clock() < given_up_until_;
}

Column OutsidePlayer::checked_move(const Board& board,
                                   const std::function<std::int64_t()>& ask) const {
  // Otherwise a dead player would take hours to lose a match.
  constexpr int patience = 3;
  constexpr double timeouts_of_rest = 10;
  const bool is_asked = !is_given_up();
  try {
    const std::int64_t column = is_asked ? ask() : throw hang(timeout_);
    if (column < 0 || column >= column_count) {
      throw Misplay(&Faults::illegal_moves, "it chose a column outside the board");
    }
    if (!board.can_play(static_cast<Column>(column))) {
      throw Misplay(&Faults::illegal_moves, "it chose a full column");
    }
    const std::scoped_lock lock(mutex_);
    log_.add_move();
    hangs_in_a_row_ = 0;
    return static_cast<Column>(column);
  } catch (const Misplay& misplay) {
    const std::scoped_lock lock(mutex_);
    log_.add(misplay, board);
    hangs_in_a_row_ = misplay.count == &Faults::hangs ? hangs_in_a_row_ + 1 : 0;
    if (is_asked && hangs_in_a_row_ >= patience) {
      given_up_until_ = wall_clock() + (timeouts_of_rest * timeout_);
    }
    return forfeit;
  }
}

PlayerKind outside_kind(std::string_view name, std::unique_ptr<Player> (*make)(const PlayerSpec&),
                        const char* timeout) {
  const auto check = [](std::string_view text) { parse_duration(text); };
  return {.name = name,
          .naming = PlayerNaming::by_its_code,
          .options = {{.name = "timeout", .usual = timeout, .check = check}},
          .make = make};
}

}  // namespace c4
