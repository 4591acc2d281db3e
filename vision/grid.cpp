#include "vision/grid.hpp"

#include <algorithm>
#include <sstream>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace c4::vision {
namespace {

/// Each has its letters alone, and blank lines and comments are left out.
std::vector<std::string> rows_in(std::string_view text) {
  std::vector<std::string> rows;
  std::istringstream lines(escaped(utf8_text(text), {{'\r', "\n"}, {' ', ""}, {'\t', ""}}));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream parts(line.substr(0, line.find('#')));
    for (std::string row; std::getline(parts, row, '/');) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace

std::vector<std::string> grid_rows(const Grid& grid) {
  std::vector<std::string> rows(row_count);
  for (int cell = 0; cell < cell_count; ++cell) {
    rows[row_count - 1 - (cell / column_count)] += cell_letters[static_cast<int>(grid[cell])];
  }
  return rows;
}

Grid parse_grid(std::string_view text) {
  const std::vector<std::string> rows = rows_in(text);
  Grid grid{};
  for (int line = 0; line < std::min<int>(row_count, std::ssize(rows)); ++line) {
    const std::string& row = rows[line];
    if (row.size() != column_count || row.find_first_not_of(".RYry") != std::string::npos) {
      throw InputError("row {} from the top is {}; a row is {} of . R and Y", line + 1, quote(row),
                       column_count);
    }
    for (Column column = 0; column < column_count; ++column) {
      grid[cell_index(column, row_count - 1 - line)] = parse_cell(row.substr(column, 1));
    }
  }
  if (rows.size() != row_count) {
    throw InputError("a grid has {} rows, and this one has {}", row_count, rows.size());
  }
  return grid;
}

Cell parse_cell(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (const std::size_t letter = lower_case(cell_letters).find(word);
      word.size() == 1 && letter != std::string::npos) {
    return static_cast<Cell>(letter);
  }
  if (const std::optional<Cell> cell = cell_names.find(word)) {
    return *cell;
  }
  throw InputError("{} is not red, yellow or empty", quote(text));
}

Correction parse_correction(std::string_view text) {
  const std::size_t comma = text.find(',');
  const std::size_t equals = text.find('=');
  if (comma > equals || equals == std::string_view::npos) {
    throw InputError("{} is not COLUMN,ROW=VALUE, such as 4,1=red", quote(text));
  }
  const auto column = parse_whole_number(text.substr(0, comma), 1, column_count);
  const auto row = parse_whole_number(text.substr(comma + 1, equals - comma - 1), 1, row_count);
  return {.cell = cell_index(static_cast<int>(column) - 1, static_cast<int>(row) - 1),
          .value = parse_cell(text.substr(equals + 1))};
}

std::string cell_text(int cell) {
  return fmt::format("{},{}", (cell % column_count) + 1, (cell / column_count) + 1);
}

}  // namespace c4::vision
