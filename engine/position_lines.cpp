#include "engine/position_lines.hpp"

#include <algorithm>
#include <array>

#include "base/input_error.hpp"
#include "base/json.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace {

bool is_json(std::string_view text) { return text.starts_with('{') || text.starts_with('['); }

/// The list of cells, an observation with it as `board`, or an object with that as `observation`.
Game parse_kaggle_board(std::string_view text) {
  Json observation = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (observation.is_discarded()) {
    throw InputError("{} is not JSON; a board takes one line, with double quotes", quote(text));
  }
  if (observation.contains("observation")) {
    observation = Json(observation["observation"]);
  }
  const Json cells = observation.contains("board") ? observation["board"] : observation;
  const auto is_mark = [](const Json& cell) { return cell == 1 || cell == 2; };
  if (!cells.is_array() || cells.size() != cell_count ||
      !std::ranges::all_of(cells, [&](const Json& cell) { return cell == 0 || is_mark(cell); })) {
    throw InputError("a JSON board is a list of {} numbers, top row first, each 0, 1 or 2",
                     cell_count);
  }
  std::array<Bitboard, 3> by_mark{};
  for (int cell = 0; cell < cell_count; ++cell) {
    by_mark.at(cells[cell]) |= cell_from_the_top(cell);
  }
  const bool is_first_to_move = std::popcount(by_mark[1] | by_mark[2]) % 2 == 0;
  const Json mover =
      observation.contains("mark") ? observation["mark"] : Json(is_first_to_move ? 1 : 2);
  if (!is_mark(mover)) {
    throw InputError("a JSON board's mark is 1 or 2");
  }
  const int first = (mover == 1) == is_first_to_move ? 1 : 2;
  const std::optional<Game> game = game_leading_to(by_mark.at(first), by_mark.at(3 - first));
  if (!game) {
    throw InputError("no game leads to this board with {} to move; its top row comes first",
                     mover.dump());
  }
  return *game;
}

}  // namespace

Game parse_moves_or_board(std::string_view text) {
  return is_json(text) ? parse_kaggle_board(text) : parse_position(text);
}

void read_positions(std::istream& lines, std::string_view source,
                    const std::function<void(const Game&, std::string_view rest)>& visit) {
  constexpr int longest_line = 4096;
  constexpr int most_lines = 10'000'000;
  std::array<char, longest_line + 1> buffer{};
  int number = 1;
  for (; lines.getline(buffer.data(), buffer.size()); ++number) {
    try {
      const std::string_view line = trimmed(
          utf8_text(std::string_view(buffer.data(), lines.gcount() - (lines.eof() ? 0 : 1))));
      const std::string_view word =
          is_json(line) ? line : line.substr(0, line.find_first_of(" \t#"));
      if (line.find('\r') != std::string_view::npos) {
        throw InputError(
            "a carriage return stands inside the line; save it with LF or CRLF line ends");
      }
      if (number > most_lines) {
        throw InputError("the input is longer than the limit of {} lines", with_commas(most_lines));
      }
      if (!word.empty()) {
        const std::string_view rest = line.substr(word.size());
        visit(parse_moves_or_board(word), trimmed(rest.substr(0, rest.find('#'))));
      }
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", source, number, error.what());
    }
  }
  if (!lines.eof()) {
    throw InputError("{}, line {}: unreadable, or longer than the limit of {} bytes", source,
                     number, longest_line);
  }
}

}  // namespace c4
