#include "lab/commands/answers.hpp"
#include "lab/commands/models.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

using vision::Cell;
using vision::cell_names;

vision::Grid grid_argument(const std::string& text) {
  std::error_code unreachable;
  const bool is_file =
      text == "-" || fs::exists(text, unreachable) || lower_case(text).ends_with(".txt");
  return vision::parse_grid(is_file ? read_file(text == "-" ? "/dev/stdin" : text, 1U << 16U)
                                    : text);
}

Cell parse_side(const std::string& text) {
  const std::string word = lower_case(trimmed(text));
  if (word != "red" && word != "r" && word != "yellow" && word != "y") {
    throw InputError("{} is neither red nor yellow, which stand for R and Y in the grid",
                     quote(text));
  }
  return vision::parse_cell(word);
}

fs::path hint_file(const fs::path& file) {
  const std::vector<std::string> kinds{".png", ".jpg", ".jpeg", ".webp"};
  if (!contains(kinds, lower_case(output_file(kinds)(file).extension().string()))) {
    throw InputError("{} does not end in .png, .jpg or .webp", quote(file.string()));
  }
  return file;
}

std::unique_ptr<vision::Photo> read_photo(const std::string& file) {
  const std::string bytes = read_file(file, vision::max_picture_bytes);
  try {
    return vision::load().read(bytes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", file, error.what());
  }
}

Reply describe_reading(const vision::Reading& reading, bool is_confident) {
  const auto word = [](const std::string& colour) {
    return colour.empty() ? Json() : Json(colour);
  };
  Reply answer{
      .json = {{"grid", vision::grid_rows(reading.grid)},
               {"colours", {{"R", word(reading.red_looks)}, {"Y", word(reading.yellow_looks)}}},
               {"confident", is_confident},
               {"doubtful", Json::array()}}};
  for (int row = row_count - 1; row >= 0; --row) {
    std::string line = std::to_string(row + 1) + " ";
    for (Column column = 0; column < column_count; ++column) {
      const int cell = vision::cell_index(column, row);
      line += fmt::format(" {}{}", vision::cell_letters[static_cast<int>(reading.grid[cell])],
                          contains(reading.doubtful, cell) ? '?' : ' ');
    }
    answer.text += fmt::format("{}\n", trimmed(line));
  }
  answer.text += fmt::format("   {}\n\n", fmt::join(std::views::iota(1, column_count + 1), "  "));
  for (const auto& [name, looks] :
       {std::pair("red", reading.red_looks), {"yellow", reading.yellow_looks}}) {
    if (!looks.empty() && looks != name) {
      answer.text += fmt::format("The discs that look {} count as {}.\n", looks, name);
    }
  }
  for (const int cell : reading.doubtful) {
    answer.json["doubtful"].push_back(
        {{"column", (cell % column_count) + 1}, {"row", (cell / column_count) + 1}});
  }
  if (!is_confident) {
    answer.text +=
        fmt::format("Check the {}. Correct a cell with --cell COLUMN,ROW=red|yellow|empty.\n",
                    reading.doubtful.empty() ? "grid" : "cells marked ?");
  }
  return answer;
}

/// The player's move in the game, or one that it likes as much, if that also suits the others.
std::optional<Column> move_for_all(const Player& player, const Game& game,
                                   std::span<const Game> others, Rng rng) {
  const auto choices = [&](const Board& board) {
    Rng same = rng;
    std::vector<Column> columns{player.move(board, same)};
    const MoveScores scores = others.empty() ? MoveScores() : player.scores(board);
    std::ranges::copy_if(centre_first, std::back_inserter(columns), [&](Column column) {
      return scores[column] && scores[column] == scores[columns.front()];
    });
    return columns;
  };
  std::vector<Column> suitable = choices(game.board());
  for (const Game& other : others) {
    const auto there = other.board().is_over() ? std::vector<Column>() : choices(other.board());
    std::erase_if(suitable, [&](Column column) { return !contains(there, column); });
    if (suitable.empty()) {
      return std::nullopt;
    }
  }
  return suitable.front();
}

Reply reply(const PhotoResult& result) {
  Reply answer = describe_reading(result.reading, result.is_confident);
  const auto& [game, first, to_move, is_assumed, why_no_move] = result.position;
  const std::optional<Column>& column = result.column;
  answer.json.update({{"position", game ? Json(position_text(*game)) : Json()},
                      {"first", game ? Json(cell_names.of(first)) : Json()},
                      {"to_move", to_move ? Json(cell_names.of(*to_move)) : Json()},
                      {"to_move_assumed", is_assumed},
                      {"column", column ? Json(*column + 1) : Json()},
                      {"scores", nullptr},
                      {"reason", column ? Json() : Json(why_no_move)}});
  answer.text +=
      game ? fmt::format("Position: {} ({} began)\n", position_text(*game), cell_names.of(first))
           : "";
  if (!column) {
    answer.text += fmt::format("There is no move: {}.\n", why_no_move);
    return answer;
  }
  answer.text +=
      fmt::format("To move: {}{}\nScores:", cell_names.of(*to_move),
                  is_assumed ? " (assumed, since the counts are equal; see --to-move)" : "");
  add_scores(answer, result.scores);
  answer.text += fmt::format("\nPlay column {}.\n", *column + 1);
  return answer;
}

}  // namespace

PhotoResult photo(const PhotoRequest& request, Context& context) {
  const auto& [picture, name, to_move, file, corrected, given, seed] = request;
  if (!picture && !given) {
    throw InputError("name a picture, or give the board with {}", context.argument("--grid"));
  }
  if (file && !picture) {
    throw InputError("{} needs a picture to draw on", context.argument("--out"));
  }
  if (std::error_code missing; file && fs::equivalent(*file, *picture, missing)) {
    throw InputError("{} would replace the picture itself; choose another name",
                     context.argument("--out"));
  }
  const auto player = make_player(name, context);
  const auto photo = !given || file ? read_photo(*picture) : nullptr;
  vision::Reading reading = given ? vision::Reading{.grid = *given} : photo->reading();
  for (const auto [cell, value] : corrected) {
    reading.grid[cell] = value;
    std::erase(reading.doubtful, cell);
  }
  vision::Position position = vision::position_of(reading.grid, to_move);
  std::optional<Column> column;
  if (position.to_move) {
    const auto others = vision::other_games(reading.grid, reading.doubtful, to_move);
    column = others ? move_for_all(*player, *position.game, *others, Rng(seed)) : std::nullopt;
    if (!column) {
      position = {.game = position.game,
                  .first = position.first,
                  .why_no_move = "the best one depends on the cells that are in doubt"};
    }
  }
  if (file) {
    write_file(*file, photo->with_hint(reading, column, lower_case(file->extension().string())));
  }
  // A board that no game leads to was filled by hand, or else misread.
  return {reading, reading.doubtful.empty() && (given || position.game), position, column,
          column ? player->scores(position.game->board()) : MoveScores()};
}

extern Command photo_command() {
  const auto request = std::make_shared<PhotoRequest>();
  return {
      .name = "photo",
      .help = "Read a 7x6 board from a picture, and say where to play",
      .examples = {"photo board.jpg --out hint.png",
                   "photo --grid ......./......./......./......./...Y.../..YRR.. --to-move red"},
      .parameters = {parameter("PICTURE", request->picture, "A JPEG, PNG or WebP file"),
                     parameter("--player", request->player, "Who advises (default: perfect)",
                               as_given, "PLAYER"),
                     parameter("--to-move", request->to_move,
                               "The side to move, if the counts are equal", parse_side,
                               "red|yellow"),
                     parameter("--out", request->out,
                               "Write the picture with the reading and an arrow", hint_file,
                               "PICTURE"),
                     parameter("--cell", request->corrections,
                               "Correct a cell, counting from the bottom left: 4,1=red",
                               vision::parse_correction, "COLUMN,ROW=VALUE"),
                     parameter("--grid", request->grid,
                               "The board as six rows of . R Y, top first: with / between them, or "
                               "a file of them, or -",
                               grid_argument, "TEXT"),
                     seed_parameter(request->seed)},
      .run = [=](Context& context) { return reply(photo(*request, context)); },
      .boards = BoardScope::standard};
}

}  // namespace c4
