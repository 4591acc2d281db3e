// Kaggle's agents. kaggle_host.py has the other half of the conversation.

#include <cstdlib>
#include <filesystem>

#include "arena/players/outside/program_players.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace embedded {
std::string_view kaggle_host();
}

namespace {

constexpr double seconds_to_load = 60;

class KagglePlayer final : public ProcessPlayer {
 public:
  explicit KagglePlayer(const PlayerSpec& spec)
      : ProcessPlayer(spec), file_(std::filesystem::absolute(spec.source).string()) {}

  /// Of its file, and of the modules beside it that it imports.
  [[nodiscard]] std::string digest() const override { return digest_; }

 protected:
  [[nodiscard]] std::unique_ptr<Program> start() const override {
    // Without that variable, the order of a set of strings differs between processes.
    auto host = std::make_unique<Program>(
        std::vector<std::string>{python_for_agents(), "-c", std::string(embedded::kaggle_host()),
                                 file_, std::to_string(timeout())},
        std::vector<std::string>{"PYTHONHASHSEED=0"});
    const auto [line, silence] = host->listen(seconds_to_load);
    if (silence != Program::Silence::none) {
      throw InputError("it ended while loading, or took over {} seconds", seconds_to_load);
    }
    if (!line.starts_with("ready ")) {
      throw InputError("it does not load: {}", line);
    }
    if (digest_.empty()) {
      digest_ = line.substr(line.find(' ') + 1);
    } else if (line != "ready " + digest_) {
      throw std::runtime_error(fmt::format("{} has changed while it was playing", file_));
    }
    return host;
  }

  std::int64_t ask(Process& process, const Game& game,
                   std::optional<std::uint64_t> seed) const override {
    process.program->send(
        fmt::format("{} {}\n", position_text(game), seed ? std::to_string(*seed) : ""));
    std::string line = seed ? next_line(process, seconds_to_load) : "ready";
    if (line == "ready") {
      line = next_line(process, timeout());
    }
    if (line.starts_with("it returned")) {
      throw Misplay(&Faults::illegal_moves, line);
    }
    if (line.starts_with("it ")) {
      throw Misplay(line.starts_with("it took") ? &Faults::hangs : &Faults::crashes, line);
    }
    return column_in(line, process);
  }

 private:
  std::string file_;
  mutable std::string digest_;  // set by the first start, before any other thread can ask
};

}  // namespace

std::string& python_for_agents() {
  const char* named = std::getenv("C4LAB_PYTHON");
  static std::string python = named != nullptr ? named : "python3";
  return python;
}

extern PlayerKind kaggle_player() {
  // Kaggle's 2 seconds for a move, and its 60 to spare.
  return outside_kind(
      "kaggle",
      [](const PlayerSpec& spec) {
        return ProcessPlayer::started(std::make_unique<KagglePlayer>(spec));
      },
      "62s");
}

}  // namespace c4
