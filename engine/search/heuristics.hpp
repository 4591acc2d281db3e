#pragma once

#include "engine/lines.hpp"

/// The classical evaluations. Each takes the discs of the player that it scores for, then the
/// other's, of a position in which nobody has won.
namespace c4 {

/// The lines with none of the opponent's discs, by their count of our own.
class OpenLines {
 public:
  OpenLines(Bitboard own, Bitboard other)
      : open_(lines_within(all_cells ^ other)), count_(count_along<line_length>(own)) {}

  [[nodiscard]] int discs() const {
    int sum = 0;
    for (std::size_t bit = 0; bit < count_.size(); ++bit) {
      sum += count_lines(open_ & count_[bit]) << bit;
    }
    return sum;
  }

  /// Those that lack so many discs.
  [[nodiscard]] int short_by(int discs) const {
    Lanes lines = open_;
    for (std::size_t bit = 0; bit < count_.size(); ++bit) {
      lines &= (((line_length - discs) >> bit) & 1) != 0 ? count_[bit] : ~count_[bit];
    }
    return count_lines(lines);
  }

 private:
  /// A number for each line, as its binary digits from the lowest.
  using Count = std::array<Lanes, std::bit_width(line_length - 1U)>;

  template <int Length>
  static Count count_along(Bitboard discs) {
    if constexpr (Length == 1) {
      return {in_each_lane(discs)};
    } else {
      Count sum = count_along<Length / 2>(discs);
      const Count rest = count_along<Length - (Length / 2)>(discs);
      Lanes carry{};
      for (std::size_t bit = 0; bit < sum.size(); ++bit) {
        const Lanes own = sum[bit];
        const Lanes more = rest[bit] >> (Length / 2 * one_step);
        sum[bit] = own ^ more ^ carry;
        carry = (own & more) | (carry & (own ^ more));
      }
      return sum;
    }
  }

  Lanes open_;
  Count count_;
};

/// A player who is alone in a line scores a point for each disc in it.
inline int windows_heuristic(Bitboard own, Bitboard other) {
  const OpenLines others(other, own);  // NOLINT(readability-suspicious-call-argument)
  return OpenLines(own, other).discs() - others.discs();
}

inline int weighted_heuristic(Bitboard own, Bitboard other) {
  const OpenLines lines(own, other);
  const OpenLines others(other, own);  // NOLINT(readability-suspicious-call-argument)
  constexpr Bitboard centre = column_cells(column_count / 2) | column_cells((column_count - 1) / 2);
  return (5 * lines.short_by(1)) + (2 * lines.short_by(2)) - (4 * others.short_by(1)) +
         (3 * std::popcount(own & centre));
}

}  // namespace c4
