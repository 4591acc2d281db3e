#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "engine/vectors.hpp"
#include "nn/encoding.hpp"

namespace c4 {

inline constexpr int max_groups = 256;
inline constexpr int max_group_cells = 8;
inline constexpr int pattern_width_step = 16;  ///< a row fills whole cache lines

/// Groups that are each a slanted or level line and some neighbours. Always the same ones:
/// stored runs rebuild their networks from this.
std::vector<Bitboard> choose_groups(int count, int cells);

/// One for each level or slanted line, where mirror images share one, and at least 24.
int usual_group_count();

/// What finds a position's rows in Patterns. It owns nothing, so that a card can have a copy.
struct PatternIndex {
  static constexpr int state_count = 1 << column_stride;
  /// Of a height. For a winning cell, the top one means that there is none.
  static constexpr int levels = row_count + 1;
  static constexpr int rows_per_column = levels * levels * levels;

  /// Tables are looked up a block at a time. The last ones have those that are no group's.
  static constexpr int block_size = 8;
  using Rows = int __attribute__((vector_size(block_size * sizeof(int))));
  struct Block {
    Rows own{};
    Rows mirrored{};  ///< those of the position's mirror image
    int size = 0;
  };

  static constexpr int blocks_of_the_rest = (column_count + block_size) / block_size;

  const Rows* terms = nullptr;  ///< by place()
  int groups = 0;
  int ply_start = 0;
  bool has_threats = false;

  [[nodiscard]] int group_blocks() const { return (groups + block_size - 1) / block_size; }
  [[nodiscard]] int other_tables() const { return has_threats ? 1 + column_count : 1; }
  [[nodiscard]] int block_count() const {
    return group_blocks() + (has_threats ? blocks_of_the_rest : 1);
  }
  /// A state's blocks lie together, since a position needs them all.
  [[nodiscard]] std::size_t place(Column column, std::size_t state, int block) const {
    return (((column * state_count) + state) * group_blocks()) + block;
  }
  /// In a column's table, by its height and by each side's lowest winning cell in it.
  [[nodiscard]] int threat_row(Column column, int height, int firsts, int seconds) const {
    return ply_start + cell_count + 1 + (column * rows_per_column) +
           (((height * levels) + firsts) * levels) + seconds;
  }

  [[nodiscard]] Block look_up(const Board& board, int block) const {
    if (block < group_blocks()) {
      return look_up_groups(board, block);
    }
    const auto rest = look_up_the_rest(board, board.my_threats(), board.their_threats());
    return block == group_blocks() ? rest.front() : rest.back();
  }

  [[nodiscard]] Block look_up_groups(const Board& board, int block) const {
    Block found{.size = std::min(block_size, groups - (block * block_size))};
    Bitboard states = board.firsts() + board.taken();
    for (Column column = 0; column < column_count; ++column, states >>= column_stride) {
      const std::size_t state = states % state_count;
      found.own += terms[place(column, state, block)];
      found.mirrored += terms[place(column_count - 1 - column, state, block)];
    }
    return found;
  }

  /// With each side's threats. The ply's table comes first, and then each column's.
  [[nodiscard]] std::array<Block, blocks_of_the_rest> look_up_the_rest(const Board& board,
                                                                       Bitboard mine,
                                                                       Bitboard theirs) const {
    constexpr int last = blocks_of_the_rest - 1;
    const Bitboard firsts = board.first_to_move() ? mine : theirs;
    const Bitboard seconds = board.first_to_move() ? theirs : mine;
    const std::array rows{rows_in_columns<0>(~board.taken(), firsts, seconds),
                          rows_in_columns<last>(~board.taken(), firsts, seconds)};
    std::array<Block, blocks_of_the_rest> found{};
    found.back() = block_of_columns<last>(rows);
    found.front() = block_of_columns<0>(rows);
    found[0].own[0] = found[0].mirrored[0] = ply_start + board.ply();
    return found;
  }

 private:
  /// Whose table has this lane, among those of the rest.
  static constexpr Column column_in(int block, int lane) {
    return std::clamp((block * block_size) + lane - 1, 0, column_count - 1);
  }

  template <int Part>
  static Rows rows_in_columns(Bitboard empty, Bitboard firsts, Bitboard seconds) {
    const auto lowest = lowest_in_each_column<Part>;
    return (((lowest(empty) * levels) + lowest(firsts)) * levels) + lowest(seconds);
  }

  template <int Part>
  [[nodiscard]] Block block_of_columns(const std::array<Rows, 2>& rows) const {
    const Rows starts = threat_row(0, 0, 0, 0) + by_lane<Rows, block_size>([](int lane) {
                          return column_in(Part, lane) * rows_per_column;
                        });
    return {.own = starts + rows[Part],
            .mirrored = starts + by_lane<Rows, block_size>([&](int lane) {
                          const int table = column_count - column_in(Part, lane);
                          return rows[table / block_size][table % block_size];
                        }),
            .size = std::min(block_size, other_tables() - (Part * block_size))};
  }

  /// The row of each column's lowest cell among these, or the one above the board.
  template <int Part>
  static Rows lowest_in_each_column(Bitboard cells) {
    using Floats = float __attribute__((vector_size(sizeof(Rows))));
    const auto words = by_lane<Rows, block_size>(
        [=](int lane) { return static_cast<int>(word_of(cells, column_in(Part, lane))); });
    const auto shifts = by_lane<Rows, block_size>(
        [](int lane) { return column_in(Part, lane) % columns_in_a_word * column_stride; });
    const Rows lidded = (words >> shifts) | (1 << row_count);
    // As a float, a power of two shows its logarithm.
    return (std::bit_cast<Rows>(__builtin_convertvector(lidded & -lidded, Floats)) >> 23) - 127;
  }
};

/// Which row of each of a pattern layer's tables a position picks. The tables lie end to end:
///
/// - One for each group, with a row for each way that its cells can be the first player's, the
///   second's, playable or empty. Gravity rules most ways out, and those have no row.
/// - One with a row for each ply.
/// - With `threats`, one for each column: by its height, and each side's lowest winning cell in it.
class Patterns {
 public:
  /// Throws InputError if the groups pass the limits.
  Patterns(std::vector<Bitboard> groups, Encoding encoding);

  [[nodiscard]] std::span<const Bitboard> groups() const { return groups_; }
  [[nodiscard]] int table_count() const {
    return static_cast<int>(groups_.size()) + 1 + (has_threats_ ? column_count : 0);
  }
  [[nodiscard]] int row_total() const { return block_starts_.back(); }
  [[nodiscard]] int block_count() const { return static_cast<int>(block_starts_.size()) - 1; }
  [[nodiscard]] int block_start(int block) const { return block_starts_[block]; }
  [[nodiscard]] int ply_start() const {
    return block_start(PatternIndex{.groups = static_cast<int>(groups_.size())}.group_blocks());
  }
  [[nodiscard]] std::span<const PatternIndex::Rows> terms() const { return *terms_; }
  [[nodiscard]] PatternIndex index() const {
    return {.terms = terms_->data(),
            .groups = static_cast<int>(groups_.size()),
            .ply_start = ply_start(),
            .has_threats = has_threats_};
  }

  /// A group's row is the sum of these over the columns. A column's state is 2^height - 1, plus the
  /// first player's discs with the lowest as bit 0.
  [[nodiscard]] int term(Column column, int state, int group) const {
    constexpr int block_size = PatternIndex::block_size;
    return terms()[index().place(column, state, group / block_size)][group % block_size];
  }

  bool operator==(const Patterns& other) const {
    return groups_ == other.groups_ && has_threats_ == other.has_threats_;
  }

 private:
  std::vector<Bitboard> groups_;
  bool has_threats_;
  std::vector<int> block_starts_;
  std::shared_ptr<std::vector<PatternIndex::Rows>> terms_;  // one for all of a population
};

}  // namespace c4
