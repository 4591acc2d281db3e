// A player that is loaded once, and answers arrays of boards.

#include "lab/store/players.hpp"

#include <pybind11/eval.h>

#include "arena/matches/match.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"
#include "lab/commands/command.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

/// Python raises Ctrl-C, and what another thread has sent this one, only while it runs code.
void let_python_interrupt() { py::exec("pass", py::dict()); }

Board board_of(const float* cells, py::ssize_t number) {
  std::array<Bitboard, 2> discs{};
  bool are_bits = true;
  for (int cell = 0; cell < 2 * cell_count; ++cell) {
    discs.at(cell / cell_count) |= cells[cell] == 1 ? cell_from_the_top(cell % cell_count) : 0;
    are_bits &= cells[cell] == 0 || cells[cell] == 1;
  }
  const auto [mine, theirs] = discs;
  const Board board = Board::from_key(mine + (mine | theirs));
  if (!are_bits || board.mine() != mine || board.theirs() != theirs ||
      std::popcount(mine) != board.ply() / 2 || board.is_over() || has_line(mine)) {
    throw InputError(
        "board {} is not from a game that goes on. Its first plane has a 1 for each disc of the "
        "side to move, its second for the other side, and the top row comes first",
        number);
  }
  return board;
}

py::array_t<std::int64_t> moves_for(const Player& player, const Floats& planes,
                                    std::uint64_t seed) {
  const std::vector<Board> boards = boards_of(planes);
  std::vector<Rng> rngs;
  rngs.reserve(boards.size());
  for (py::ssize_t i = 0; i < planes.shape(0); ++i) {
    rngs.push_back(Rng(seed).stream(i).stream(boards[i].hash()));
  }
  std::vector<Column> columns(boards.size());
  constexpr std::size_t batch = 256;  // between looks for Ctrl-C
  for (std::size_t start = 0, size = 0; start < boards.size(); start += size) {
    if (start > 0) {
      let_python_interrupt();
    }
    const py::gil_scoped_release unlocked;
    const auto fresh = player.is_outside() ? player.copy_for(game_behind(boards[start])) : nullptr;
    size = fresh || player.is_slow() ? 1 : std::min(batch, boards.size() - start);
    (fresh ? *fresh : player)
        .choose({&boards[start], size}, {&rngs[start], size}, {&columns[start], size});
  }
  if (contains(columns, forfeit)) {
    player.faults().raise("the player forfeits, because ");
  }
  return py::array(std::ssize(columns), columns.data());
}

/// Each opening is played twice, and `a` has the first player's discs in the even games.
py::tuple games_between(const Player& a, const Player& b, std::size_t count,
                        std::optional<int> plies, std::uint64_t seed, std::size_t at_once) {
  const std::vector<Game> openings = choose_openings((count + 1) / 2, plies, Rng(seed));
  std::vector<SeatedGame> games(count);
  for (std::size_t i = 0; i < count; ++i) {
    games[i] = {.game = openings[i / 2 % openings.size()],
                .rng = Rng(seed).stream("moves").stream(i),
                .first = i % 2 == 0 ? Seat::a : Seat::b};
  }
  const std::size_t size = a.is_slow() || b.is_slow() ? 1 : at_once;
  for (std::size_t start = 0; start < count; start += size) {
    if (start > 0) {
      let_python_interrupt();
    }
    const py::gil_scoped_release unlocked;
    const auto some = std::span(games).subspan(start, std::min(size, count - start));
    play_games(some, a, b, Workers(1));
    if (const auto lost = std::ranges::find(some, true, &SeatedGame::is_forfeited);
        lost != some.end()) {
      (lost->to_move() == Seat::a ? a : b).faults().raise("a player forfeits, because ");
    }
  }
  return arrays_of(games);
}

}  // namespace

std::vector<Board> boards_of(const Floats& planes) {
  std::vector<Board> boards(planes.shape(0));
  for (py::ssize_t i = 0; i < planes.shape(0); ++i) {
    boards[i] = board_of(planes.data(i), i);
  }
  return boards;
}

void bind_players(py::module_& module) {
  module.attr("most_opening_plies") = max_opening_plies;
  py::class_<Player>(module, "LoadedPlayer")
      .def(py::init([](const std::string& name, Context& context) {
        const py::gil_scoped_release unlocked;
        return make_player(name, context);
      }))
      .def("moves", moves_for)
      .def("games", games_between);
  module.def("planes_of", [](const std::vector<std::string>& positions) {
    return planes_of(
        mapped(positions, [](const auto& moves) { return parse_open_position(moves).board(); }));
  });
}

}  // namespace c4::python
