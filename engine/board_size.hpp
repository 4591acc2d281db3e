#pragma once

#include <string>
#include <string_view>

/// A board's size as a value, by which commands, configs and files say which board they are for.
namespace c4 {

struct BoardSize {
  int columns = 7;
  int rows = 6;
  int connect = 4;  ///< the discs in a row that win

  constexpr bool operator==(const BoardSize&) const = default;

  /// `9x7`, as the key `board` has it.
  [[nodiscard]] std::string sides() const;
  /// `9x7, 4 in a row`, for people and in files.
  [[nodiscard]] std::string text() const;
};

inline constexpr BoardSize standard_board;
inline constexpr BoardSize smallest_board{.columns = 4, .rows = 4, .connect = 3};
inline constexpr BoardSize largest_board{.columns = 9, .rows = 9, .connect = 6};

// Each parser throws InputError for a board that is out of range.

/// From `9x7`, with four in a row.
BoardSize parse_sides(std::string_view text);
int parse_connect(std::string_view text);
/// From what text() gives.
BoardSize parse_board(std::string_view text);

/// Throws InputError, which begins with `what`, unless this is the board that was compiled for.
void require_own_board(BoardSize board, std::string_view what);

}  // namespace c4
