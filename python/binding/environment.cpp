// Many games that step together, in PettingZoo's layout.

#include <cstring>

#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "engine/notation.hpp"
#include "engine/vectors.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

using Bytes = py::array_t<std::int8_t>;

/// One row of an observation, [column, side], with some bytes to spare.
using RowBytes = std::array<std::uint64_t, (column_count + 3) / 4>;

/// By the set of columns in which side 0 has a disc. Side 1's bytes are one further on.
constexpr auto rows_by_columns = [] {
  std::array<RowBytes, 1U << column_count> rows{};
  for (unsigned columns = 0; columns < rows.size(); ++columns) {
    for (Column column = 0; column < column_count; ++column) {
      rows.at(columns).at(column / 4) |= std::uint64_t{(columns >> column) & 1U}
                                         << (16 * (column % 4));
    }
  }
  return rows;
}();

const RowBytes& row_bytes(Bitboard discs, int row) {
  // The product brings each column's bit next to its neighbour's. With more columns at once than
  // a column has bits, there would be carries.
  constexpr int at_once = std::min(column_count, column_stride);
  constexpr Bitboard gatherer = ((Bitboard{1} << (at_once * row_count)) - 1) / column_cells(0);
  constexpr Bitboard first_cells = bottom_row >> ((column_count - at_once) * column_stride);
  unsigned columns = 0;
  for (Column first = 0; first < column_count; first += at_once) {
    const Bitboard product = ((discs >> (row + (first * column_stride))) & first_cells) * gatherer;
    columns |= (product >> (row_count * (at_once - 1))) % (1U << at_once) << first;
  }
  return rows_by_columns[columns];
}

using Wholes = py::array_t<std::int64_t, py::array::c_style | py::array::forcecast>;
using Mask = py::array_t<bool, py::array::c_style | py::array::forcecast>;

/// The package's Python has checked the length of each array, and each index.
class Boards {
 public:
  explicit Boards(std::size_t count) : games_(count) {}
  explicit Boards(const std::vector<std::string>& positions)
      : games_(mapped(positions, [](const std::string& moves) { return parse_position(moves); })) {}

  [[nodiscard]] std::size_t size() const { return games_.size(); }

  [[nodiscard]] Boards select(const Wholes& indices) const {
    Boards chosen(indices.size());
    for (py::ssize_t i = 0; i < indices.size(); ++i) {
      chosen.games_[i] = games_[indices.data()[i]];
    }
    return chosen;
  }

  /// Takes those games from the other, which has as many.
  void assign(const Mask& where, const Boards& other) {
    for (std::size_t i = 0; i < games_.size(); ++i) {
      if (where.data()[i]) {
        games_[i] = other.games_[i];
      }
    }
  }

  /// Returns the movers' rewards, and which games these moves have ended. Those are copied to
  /// `last`, and begin again if there are `starts`.
  py::tuple step(const Wholes& actions, const std::optional<Mask>& where, Boards& last,
                 const Boards* starts) {
    const std::int64_t* const columns = actions.data();
    const auto moves = [mask = where ? where->data() : nullptr](std::size_t i) {
      return mask == nullptr || mask[i];
    };
    for (std::size_t i = 0; i < games_.size(); ++i) {
      if (moves(i) && games_[i].board().is_over()) {
        throw InputError("game {} is over; leave it out with `where`", i);
      }
      if (moves(i) && (columns[i] < 0 || columns[i] >= column_count ||
                       !games_[i].board().can_play(static_cast<Column>(columns[i])))) {
        throw InputError(
            "game {} cannot play {}: an action is a column from 0 to {} that is not full", i,
            columns[i], column_count - 1);
      }
    }
    Floats rewards(std::ssize(games_));
    Mask have_ended(std::ssize(games_));
    float* reward = rewards.mutable_data();
    bool* has_ended = have_ended.mutable_data();
    for (std::size_t i = 0; i < games_.size(); ++i) {
      if (moves(i)) {
        games_[i].play(static_cast<Column>(columns[i]));
      }
      has_ended[i] = moves(i) && games_[i].board().is_over();
      reward[i] = has_ended[i] && games_[i].board().is_lost() ? 1 : 0;
      if (has_ended[i]) {
        last.games_[i] = games_[i];
        games_[i] = (starts != nullptr ? starts : this)->games_[i];
      }
    }
    return py::make_tuple(rewards, have_ended);
  }

  [[nodiscard]] Mask are_over() const {
    Mask over(std::ssize(games_));
    std::ranges::transform(games_, over.mutable_data(),
                           [](const Game& game) { return game.board().is_over(); });
    return over;
  }

  [[nodiscard]] Floats planes() const {
    return planes_of(mapped(games_, [](const Game& game) { return game.board(); }));
  }

  /// The observations and the action masks.
  [[nodiscard]] py::tuple observe() const {
    Bytes observations(
        {std::ssize(games_), py::ssize_t{row_count}, py::ssize_t{column_count}, py::ssize_t{2}});
    Bytes masks({std::ssize(games_), py::ssize_t{column_count}});
    std::int8_t* cell = observations.mutable_data();
    std::int8_t* mask = masks.mutable_data();
    for (const Game& game : games_) {
      const Board board = game.board();
      for (int row = row_count - 1; row >= 0; --row, cell += 2 * column_count) {
        const RowBytes& mine = row_bytes(board.mine(), row);
        const RowBytes& theirs = row_bytes(board.theirs(), row);
        const auto both = by_lane<RowBytes, RowBytes().size()>(
            [&](int i) { return mine[i] | (theirs[i] << 8U); });
        std::memcpy(cell, both.data(), 2 * column_count);
      }
      const bool is_over = board.is_over();
      for (Column column = 0; column < column_count; ++column) {
        *mask++ = !is_over && board.can_play(column) ? 1 : 0;
      }
    }
    return py::make_tuple(observations, masks);
  }

  [[nodiscard]] std::vector<std::string> positions() const { return mapped(games_, position_text); }

 private:
  std::vector<Game> games_;
};

}  // namespace

void bind_environment(py::module_& module) {
  py::class_<Boards>(module, "Boards")
      .def(py::init<std::size_t>())
      .def(py::init<const std::vector<std::string>&>())
      .def("__len__", &Boards::size)
      .def("select", &Boards::select)
      .def("assign", &Boards::assign)
      .def("are_over", &Boards::are_over)
      .def("planes", &Boards::planes)
      .def("step", &Boards::step)
      .def("observe", &Boards::observe)
      .def("positions", &Boards::positions);
}

}  // namespace c4::python
