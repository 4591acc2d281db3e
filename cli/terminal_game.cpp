#include "cli/terminal_game.hpp"

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include <unistd.h>

#include "arena/players/commentary.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "engine/notation.hpp"

namespace c4::cli {
namespace {

std::string key_help() {
  return fmt::format("1-{} a column, u undo, h hint, s scores, n new game, q quit", column_count);
}

bool takes_colour(std::FILE* screen) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return isatty(fileno(screen)) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

class TerminalGame {
 public:
  TerminalGame(TerminalSettings settings, std::FILE* screen)
      : settings_(std::move(settings)), screen_(screen), game_(settings_.start) {}

  Game run(std::istream& keys) {
    say("Red (X) moves first, then Yellow (O). Type a key and Enter:\n{}.\n", key_help());
    go_on();
    for (auto key = ask(keys); key && key != "q" && key != "quit"; key = ask(keys)) {
      obey(*key);
    }
    say("The position is {}\n", position_text(game_));
    return game_;
  }

 private:
  template <class... Args>
  void say(fmt::format_string<Args...> text, Args&&... args) const {
    fmt::print(screen_, text, std::forward<Args>(args)...);
    static_cast<void>(std::fflush(screen_));
  }

  /// Empty at the end of the input.
  std::optional<std::string> ask(std::istream& keys) const {
    if (game_.board().is_over()) {
      say("u undo, n new game, q quit> ");
    } else {
      say("{} to move> ", colour_at(game_.board().ply()));
    }
    std::array<char, 4097> line{};
    if (keys.getline(line.data(), line.size())) {
      return lower_case(trimmed(line.data()));
    }
    say("\n");
    if (!keys.eof()) {
      throw InputError("the input is unreadable, or has a line of over {} bytes", line.size() - 1);
    }
    return std::nullopt;
  }

  void obey(const std::string& key) {
    const bool is_hint = key == "h" || key == "hint";
    const bool is_column = key.size() == 1 && key[0] >= '1' && key[0] < '1' + column_count;
    if (key == "u" || key == "undo") {
      undo();
    } else if (key == "n" || key == "new") {
      game_ = settings_.start;
      go_on();
    } else if (key == "s" || key == "scores") {
      settings_.shows_scores = !settings_.shows_scores;
      draw();
    } else if (!is_hint && !is_column) {
      say("{} is not a key here. Type {}.\n", quote(key), key_help());
    } else if (game_.board().is_over()) {
      say("The game is over.\n");
    } else if (is_hint) {
      solver::Solver solver = solver::shared_solver();
      say("{}\n", hint_text(hint_for(solver, game_.board())));
    } else if (!game_.board().can_play(key[0] - '1')) {
      say("Column {} is full.\n", key);
    } else {
      game_.play(key[0] - '1');
      go_on();
    }
  }

  [[nodiscard]] bool is_computers(int ply) const {
    return !settings_.only_scores && (ply % 2 == 0) == settings_.computer_is_red;
  }

  /// Back to before the last move that a person made.
  void undo() {
    int ply = game_.board().ply() - 1;
    ply -= ply >= 0 && is_computers(ply) ? 1 : 0;
    if (ply < settings_.start.board().ply()) {
      say("There is no move to take back.\n");
      return;
    }
    game_ = game_.up_to(ply);
    draw();
  }

  /// Lets the computer move if it is its turn, and shows where that leaves the game.
  void go_on() {
    if (const Board board = game_.board(); !board.is_over() && is_computers(board.ply())) {
      if (!computer_ || game_.up_to(std::max(0, board.ply() - 2)).board().key() != last_asked_) {
        computer_.emplace(*settings_.player, game_);
      }
      last_asked_ = board.key();
      const Column column = (*computer_)->move(board, settings_.rng);
      game_.play(column);
      say("{} ({}) plays column {}.\n", colour_at(board.ply()), settings_.name, column + 1);
    }
    draw();
    if (game_.board().is_lost()) {
      say("{} wins.\n", colour_at(game_.board().ply() - 1));
      solver::Solver solver = solver::shared_solver();
      say("{}\n", review_text(game_, review_of(solver, game_)));
    } else if (game_.board().is_over()) {
      say("It is a draw.\n");
    }
  }

  void draw() const {
    say("\n{}", draw_game(game_, takes_colour(screen_)));
    if (settings_.shows_scores && !game_.board().is_over()) {
      say("{}Scores by {}, for {}; higher is better.\n",
          draw_scores(settings_.player->scores(game_.board())), settings_.name,
          colour_at(game_.board().ply()));
    }
  }

  TerminalSettings settings_;
  std::FILE* screen_;
  Game game_;
  std::optional<PlayerInGame> computer_;  // a new one after an undo or a new game
  Bitboard last_asked_ = 0;
};

}  // namespace

Game play_in_terminal(const TerminalSettings& settings, std::istream& keys, std::FILE* screen) {
  return TerminalGame(settings, screen).run(keys);
}

}  // namespace c4::cli
