// Kaggle's agents. kaggle_host/ has the other half of the conversation.

#include <cstdlib>
#include <filesystem>

#include "arena/players/outside/program_players.hpp"
#include "base/input_error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace embedded {
std::string_view host_agent();
std::string_view host_chance();
std::string_view host_files();
std::string_view host_fingerprint();
std::string_view host_main();
}  // namespace embedded

namespace {

constexpr double seconds_to_load = 60;

std::string host_program() {
  // Without the current folder, where a random.py would hide the standard library's.
  return "from __future__ import annotations\nimport sys\nsys.path[:] = filter(None, sys.path)\n" +
         joined_python({embedded::host_chance(), embedded::host_fingerprint(),
                        embedded::host_files(), embedded::host_agent(), embedded::host_main()});
}

class KagglePlayer final : public ProcessPlayer {
 public:
  explicit KagglePlayer(const PlayerSpec& spec)
      : ProcessPlayer(spec), file_(std::filesystem::absolute(spec.source).string()) {}

  /// Of its code with the modules beside it, and then of the files that it reads as it loads.
  [[nodiscard]] std::string digest() const override { return digest_; }

 protected:
  [[nodiscard]] std::unique_ptr<Program> start() const override {
    const char* named = std::getenv("C4LAB_PYTHON");
    // Without PYTHONHASHSEED, the order of a set of strings differs between processes.
    auto host = std::make_unique<Program>(
        std::vector<std::string>{named != nullptr ? named : installation().python, "-c",
                                 host_program(), file_, std::to_string(timeout()),
                                 std::to_string(column_count), std::to_string(row_count),
                                 std::to_string(line_length)},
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
    } else if (!line.starts_with("ready " + digest_.substr(0, digest_.find(' ')))) {
      throw std::runtime_error(fmt::format("{} has changed while it was playing", file_));
    }
    return host;
  }

  std::int64_t ask(Process& process, const Game& game, Rng* rng) const override {
    process.program->send(fmt::format("{} {}\n", position_text(game),
                                      rng != nullptr ? std::to_string(rng->next()) : ""));
    std::string line = rng != nullptr ? next_line(process, seconds_to_load) : "ready";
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
