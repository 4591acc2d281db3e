#include "arena/players/outside/program_players.hpp"

#include <charconv>
#include <map>

#include "arena/players/players.hpp"
#include "base/clocks.hpp"
#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"

namespace c4 {

class ProcessPlayer::Copy final : public Player {
 public:
  Copy(const ProcessPlayer& owner, const Game& game) : owner_(owner), game_(game) {}
  ~Copy() override { owner_.keep(std::move(process_)); }
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    catch_up(boards[0]);
    moves[0] = owner_.checked_move(boards[0], [&] {
      if (process_.program) {
        return owner_.ask(process_, game_, nullptr);
      }
      process_ = owner_.idle_process();
      return owner_.ask(process_, game_, rngs.data());
    });
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return owner_.scores(board);
  }
  [[nodiscard]] Faults faults() const override { return owner_.faults(); }

 private:
  /// Each side has moved at most once since it last saw the game.
  void catch_up(const Board& board) const {
    while (game_.board().ply() < board.ply()) {
      const Board seen = game_.board();
      const Bitboard movers =
          seen.first_to_move() ? board.firsts() : board.taken() ^ board.firsts();
      game_.play(first_column(movers & seen.playable()));
    }
  }

  const ProcessPlayer& owner_;
  mutable Game game_;
  mutable Process process_;
};

void ProcessPlayer::choose(std::span<const Board> boards, std::span<Rng> rngs,
                           std::span<Column> moves) const {
  for (std::size_t i = 0; i < boards.size(); ++i) {
    Copy(*this, game_behind(boards[i]))
        .choose(boards.subspan(i, 1), rngs.subspan(i, 1), moves.subspan(i, 1));
  }
}

std::unique_ptr<Player> ProcessPlayer::copy_for(const Game& game) const {
  return std::make_unique<Copy>(*this, game);
}

std::unique_ptr<Player> ProcessPlayer::started(std::unique_ptr<ProcessPlayer> player) {
  player->keep({player->start()});
  return player;
}

void ProcessPlayer::require_no_silence(Process& process, Program::Silence silence, double seconds) {
  if (silence != Program::Silence::none) {
    process.program.reset();
    throw silence == Program::Silence::ended
        ? Misplay(&Faults::crashes, "it ended without an answer")
        : hang(seconds);
  }
}

std::string ProcessPlayer::next_line(Process& process, double seconds) {
  const auto [line, silence] = process.program->listen(seconds);
  require_no_silence(process, silence, seconds);
  return line;
}

std::int64_t ProcessPlayer::column_in(const std::string& line, Process& process) {
  const std::string_view word = std::string_view(line).substr(line.find_last_of(" \t:=,") + 1);
  int number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) {
    process.program.reset();
    throw Misplay(&Faults::illegal_moves,
                  fmt::format("it answered {}, which ends in no column", quote(line)));
  }
  return number - std::int64_t{1};
}

ProcessPlayer::Process ProcessPlayer::idle_process() const {
  if (const std::scoped_lock lock(idle_mutex_); !idle_.empty()) {
    Process process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }
  try {
    return {start()};
  } catch (const InputError& error) {
    throw Misplay(&Faults::crashes, error.what());
  }
}

void ProcessPlayer::keep(Process process) const {
  if (const std::scoped_lock lock(idle_mutex_); process.program) {
    idle_.push_back(std::move(process));
  }
}

namespace {

using Files = std::map<std::string, fs::file_time_type>;

/// With the models in the folders that it names.
Files files_named_in(const std::string& command) {
  Files files;
  std::error_code unreachable;
  for (const std::string& word : command_words(command)) {
    if (fs::is_regular_file(word, unreachable)) {
      files[word] = fs::last_write_time(word, unreachable);
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(word, unreachable)) {
      if (entry.path().extension() == ".safetensors") {
        files[entry.path()] = entry.last_write_time(unreachable);
      }
    }
  }
  return files;
}

/// Any program that answers a line with a line.
class ProgramPlayer final : public ProcessPlayer {
 public:
  explicit ProgramPlayer(const PlayerSpec& spec)
      : ProcessPlayer(spec), command_(trimmed(spec.source)), files_(files_named_in(command_)) {}

  /// Of the files that its command names, but for those that it writes as it plays.
  [[nodiscard]] std::string digest() const override {
    moves_of(*this, std::array{sample_boards().back()});
    std::vector<std::string> unchanged;
    for (const auto& [file, time] : files_named_in(command_)) {
      if (files_.contains(file) && files_.at(file) == time) {
        unchanged.push_back(file);
      }
    }
    return digest_of(unchanged);
  }

 protected:
  [[nodiscard]] std::unique_ptr<Program> start() const override {
    return std::make_unique<Program>(command_words(command_));
  }

  std::int64_t ask(Process& process, const Game& game, Rng* rng) const override {
    const std::string position = position_text(game);
    if (!std::exchange(process.was_asked, true)) {
      return ask_twice(process, position);
    }
    const bool begins_a_game = rng != nullptr;
    if (begins_a_game) {
      require_no_silence(process, send_but_for_its_end(process, position), timeout());
    }
    require_nothing_more(process, "");
    process.program->send(begins_a_game ? "\n" : position + '\n');
    return column_in(next_line(process, timeout()), process);
  }

 private:
  /// Once a program has read that much, all that it printed before has arrived.
  Program::Silence send_but_for_its_end(Process& process, const std::string& line) const {
    process.program->send(line);
    return process.program->wait_until_read(timeout());
  }

  /// What comes before the first question is a greeting. After that, two questions must bring two
  /// lines.
  std::int64_t ask_twice(Process& process, const std::string& position) const {
    require_no_silence(process, send_but_for_its_end(process, position), timeout());
    process.program->take_unheard();
    const double start = wall_clock();
    process.program->send("\n");
    const std::string answer = next_line(process, timeout());

    const bool reads_on = send_but_for_its_end(process, position) == Program::Silence::none;
    require_nothing_more(process, answer + '\n');
    const std::int64_t column = column_in(answer, process);
    process.program->send("\n");
    const Program::Reply again = reads_on ? process.program->listen(timeout()) : Program::Reply{};
    if (again.line.empty()) {
      process.program.reset();
    } else {
      // One that reads ahead, or through a relay, may still owe an answer. The time since the first
      // question covers at least one answer, however late we read it.
      require_nothing_more(process, fmt::format("{}\n{}\n", answer, again.line),
                           0.02 + (1.5 * (wall_clock() - start)));
    }
    return column;
  }

  /// There is no telling which line was meant, so no game can be decided by it.
  void require_nothing_more(Process& process, const std::string& answer, double seconds = 0) const {
    if (const std::string more = process.program->take_unheard(seconds); !more.empty()) {
      process.program.reset();
      throw std::runtime_error(fmt::format(
          "{} printed more than one line for a position: {}. It must send all but its answers to "
          "standard error",
          quote(command_), quote(answer + more)));
    }
  }

  std::string command_;
  Files files_;  // before it first ran
};

}  // namespace

extern PlayerKind program_player() {
  return outside_kind("program", [](const PlayerSpec& spec) {
    return ProcessPlayer::started(std::make_unique<ProgramPlayer>(spec));
  });
}

}  // namespace c4
