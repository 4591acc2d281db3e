// Players in processes of their own: any program on a pipe, and Kaggle's agents.

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "arena/players/outside/outside_player.hpp"
#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/program.hpp"
#include "base/text.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace embedded {
std::string_view kaggle_host();
}
namespace {

/// The number that a line ends in, as a column from 0.
std::int64_t column_in(const std::string& line) {
  const std::string_view word = std::string_view(line).substr(line.find_last_of(" \t:=,") + 1);
  int number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw Misplay(&Faults::illegal_moves,
                  fmt::format("it answered {}, which ends in no column", quote(line)));
  }
  return number - std::int64_t{1};
}

/// Each thread that asks at once gets a process, and one that has hung or talked nonsense is
/// replaced.
class ProgramPlayer : public OutsidePlayer {
 public:
  ProgramPlayer(const PlayerSpec& spec, std::vector<std::string> words)
      : OutsidePlayer(spec), words_(std::move(words)) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const final {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      moves[i] = checked_move(boards[i], [&] {
        std::unique_ptr<Program> program = idle_program();
        program->ask(question(boards[i], rngs[i]));
        const std::string line = reply_of(*program, timeout());

        const std::optional<Misplay> own_report = misplay_in(line);
        const std::int64_t column = own_report ? 0 : column_in(line);
        keep(std::move(program));
        return own_report ? throw Misplay(*own_report) : column;
      });
    }
  }

  [[nodiscard]] bool is_slow() const final { return true; }

  /// So that a player which cannot even start is refused, and does not lose every game.
  void start_the_first() const { keep(start()); }

 protected:
  [[nodiscard]] virtual std::unique_ptr<Program> start() const {
    return std::make_unique<Program>(words_);
  }
  [[nodiscard]] virtual std::string question(const Board& board, Rng& /*rng*/) const {
    return position_text(game_behind(board));
  }
  /// Of which the program itself tells, and after which it can go on.
  [[nodiscard]] virtual std::optional<Misplay> misplay_in(const std::string& /*line*/) const {
    return std::nullopt;
  }

 private:
  static std::string reply_of(Program& program, double seconds) {
    const auto [line, silence] = program.listen(seconds);
    if (silence == Program::Silence::too_long) {
      throw hang(seconds);
    }
    if (silence == Program::Silence::ended) {
      throw Misplay(&Faults::crashes, "it ended without an answer");
    }
    return line;
  }

  [[nodiscard]] std::unique_ptr<Program> idle_program() const {
    if (const std::scoped_lock lock(idle_mutex_); !idle_.empty()) {
      std::unique_ptr<Program> program = std::move(idle_.back());
      idle_.pop_back();
      return program;
    }
    try {
      return start();
    } catch (const InputError& error) {
      throw Misplay(&Faults::crashes, error.what());
    }
  }

  void keep(std::unique_ptr<Program> program) const {
    const std::scoped_lock lock(idle_mutex_);
    idle_.push_back(std::move(program));
  }

  std::vector<std::string> words_;
  mutable std::mutex idle_mutex_;
  mutable std::vector<std::unique_ptr<Program>> idle_;
};

/// kaggle_host.py has the other half of the conversation.
class KagglePlayer final : public ProgramPlayer {
 public:
  explicit KagglePlayer(const PlayerSpec& spec)
      : ProgramPlayer(spec, {python_for_agents(), "-c", std::string(embedded::kaggle_host()),
                             std::filesystem::absolute(spec.source).string(),
                             std::to_string(parse_duration(spec.options.at("timeout")))}) {}

 protected:
  [[nodiscard]] std::unique_ptr<Program> start() const override {
    constexpr double seconds_to_load = 60;
    std::unique_ptr<Program> host = ProgramPlayer::start();
    const auto [line, silence] = host->listen(seconds_to_load);
    if (silence != Program::Silence::none) {
      throw InputError("it ended while loading, or took over {} seconds", seconds_to_load);
    }
    if (line != "ready") {
      throw InputError("it does not load: {}", line);
    }
    return host;
  }

  [[nodiscard]] std::string question(const Board& board, Rng& rng) const override {
    return fmt::format("{} {}", position_text(game_behind(board)), rng.next() >> 32U);
  }

  [[nodiscard]] std::optional<Misplay> misplay_in(const std::string& line) const override {
    if (!line.starts_with("it ")) {
      return std::nullopt;
    }
    return Misplay(line.starts_with("it raised") ? &Faults::crashes : &Faults::illegal_moves, line);
  }
};

std::unique_ptr<Player> started(std::unique_ptr<ProgramPlayer> player) {
  player->start_the_first();
  return player;
}

}  // namespace

std::string& python_for_agents() {
  const char* named = std::getenv("C4LAB_PYTHON");
  static std::string python = named != nullptr ? named : "python3";
  return python;
}

extern PlayerKind program_player() {
  return outside_kind("program", [](const PlayerSpec& spec) {
    return started(std::make_unique<ProgramPlayer>(spec, command_words(spec.source)));
  });
}

extern PlayerKind kaggle_player() {
  return outside_kind("kaggle", [](const PlayerSpec& spec) {
    return started(std::make_unique<KagglePlayer>(spec));
  });
}

}  // namespace c4
