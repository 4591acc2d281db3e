#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "nn/encoding.hpp"

namespace c4 {

inline constexpr int max_groups = 256;
inline constexpr int max_group_cells = 8;
inline constexpr int pattern_width_step = 16;  ///< a row fills whole cache lines

/// Groups that are each a slanted or level line of four and some neighbours. Always the same ones:
/// stored runs rebuild their networks from this.
std::vector<Bitboard> choose_groups(int count, int cells);

/// What finds a position's rows in Patterns. It owns nothing, so that a card can have a copy.
struct PatternIndex {
  static constexpr int state_count = 1 << column_stride;
  static constexpr int levels = row_count + 1;  ///< of a height; for a winning cell, 6 is none
  static constexpr int rows_per_column = levels * levels * levels;

  /// Tables are looked up a block at a time. The last block has those that are no group's.
  static constexpr int block_size = 8;
  using Rows = int __attribute__((vector_size(block_size * sizeof(int))));
  struct Block {
    Rows own{};
    Rows mirrored{};  ///< those of the position's mirror image
    int size = 0;
  };

  const Rows* terms = nullptr;  ///< by place()
  int groups = 0;
  int ply_start = 0;
  bool has_threats = false;

  [[nodiscard]] int group_blocks() const { return (groups + block_size - 1) / block_size; }
  [[nodiscard]] int block_count() const { return group_blocks() + 1; }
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
    return block < group_blocks()
               ? look_up_groups(board, block)
               : look_up_the_rest(board, board.my_threats(), board.their_threats());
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

  /// With each side's threats.
  [[nodiscard]] Block look_up_the_rest(const Board& board, Bitboard mine, Bitboard theirs) const {
    Block found{.size = has_threats ? 1 + column_count : 1};
    const Rows heights = lowest_in_each_column(~board.taken());
    const Rows firsts = lowest_in_each_column(board.first_to_move() ? mine : theirs);
    const Rows seconds = lowest_in_each_column(board.first_to_move() ? theirs : mine);
    const Rows rows = (((heights * levels) + firsts) * levels) + seconds;
    const Rows starts = threat_row(0, 0, 0, 0) + (Rows{0, 0, 1, 2, 3, 4, 5, 6} * rows_per_column);
    found.own = starts + rows;
    found.mirrored = starts + __builtin_shufflevector(rows, rows, 0, 7, 6, 5, 4, 3, 2, 1);
    found.own[0] = found.mirrored[0] = ply_start + board.ply();
    return found;
  }

 private:
  /// From the second lane on: the row of each column's lowest cell among these, or 6.
  static Rows lowest_in_each_column(Bitboard cells) {
    static_assert(column_count == 7 && column_stride == 7, "the lanes below are written out");
    using Floats = float __attribute__((vector_size(sizeof(Rows))));
    const auto left = static_cast<int>(cells);
    const auto right = static_cast<int>(cells >> 21U);
    const Rows columns =
        Rows{left, left, left, left, right, right, right, right} >> Rows{0, 0, 7, 14, 0, 7, 14, 21};
    const Rows lidded = columns | (1 << row_count);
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
  [[nodiscard]] int ply_start() const { return block_start(block_count() - 1); }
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
