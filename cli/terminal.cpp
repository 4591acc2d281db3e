#include "cli/terminal.hpp"

#include <csignal>
#include <iostream>

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

std::atomic<std::atomic<bool>*> stop_flag = nullptr;
std::atomic<int> signal_received = SIGTERM;  // if it was another rank that stopped
std::atomic<std::time_t> requested_at = 0;

void request_stop(int signal) {
  // Wrappers pass one Ctrl-C on twice at once. A later one is the user's, and ends it unsaved.
  const std::time_t now = std::time(nullptr);
  if (requested_at == 0) {
    requested_at = now;
  } else if (signal == SIGINT && now - requested_at > 1) {
    std::_Exit(128 + signal);
  }
  signal_received = signal;
  if (std::atomic<bool>* stop = stop_flag) {
    *stop = true;
  }
}

/// Calls a function whenever it is about to wait for more.
class StandardInput final : public std::streambuf {
 public:
  explicit StandardInput(std::function<void()> before_waiting)
      : before_waiting_(std::move(before_waiting)) {}

 protected:
  int_type underflow() override {
    if (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; poll(&input, 1, 0) == 0) {
      before_waiting_();
    }
    const ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes_.data(), bytes_.size()));
    if (count < 0) {
      throw InputError("standard input is unreadable: {}", std::strerror(errno));
    }
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

 private:
  std::function<void()> before_waiting_;
  std::array<char, BUFSIZ> bytes_{};
};

}  // namespace

Terminal::Terminal(bool wants_json) : as_json(wants_json) {
  const char* kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb")) {
    erase_line_ = "\r\x1b[K";
  }
  owns_process = true;
  stop_flag = &stop;
}

Terminal::~Terminal() {
  stop_flag = nullptr;
  clear_progress();
}

// A closed log is no reason to stop a run, so a failed write is ignored.
void Terminal::write(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::size_t Terminal::width() const {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void Terminal::handle(const Event& event) {
  if (const auto* answered = std::get_if<Answered>(&event)) {
    print_part(answered->answer);
  } else if (const auto* abandoned = std::get_if<Abandoned>(&event)) {
    std::_Exit(reporting_errors([&] { return finish(abandoned->so_far); }));
  }
  Console::handle(event);
}

void Terminal::print_part(const Reply& answer) {
  clear_progress();
  if (!as_json) {
    fmt::print("{}", answer.text);
    static_cast<void>(std::fflush(stdout));
  } else if (!answer.json.is_null()) {
    fmt::print("{}\n    {}", std::exchange(has_open_list_, true) ? "," : "{\n  \"positions\": [",
               escaped(trimmed(json_text(answer.json, 2)), {{'\n', "\n    "}}));
  }
}

int Terminal::finish(const Reply& reply) {
  clear_progress();
  if (!reply.json.is_null()) {
    std::string text = as_json ? json_text(reply.as_json(*this), 2) : reply.as_text();
    if (has_open_list_) {
      text.replace(0, text.find(']'), "\n  ");  // it begins with that list, empty
    }
    // Ctrl-C also ends a `tee` that reads the output, and that is no failure.
    if ((std::fwrite(text.data(), 1, text.size(), stdout) < text.size() ||
         std::fflush(stdout) != 0 || std::ferror(stdout) != 0) &&
        (!stop || errno != EPIPE)) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
  }
  if (reply.outcome.failure) {
    std::rethrow_exception(reply.outcome.failure);
  }
  return reply.outcome.is_stopped ? 128 + signal_received : int{reply.outcome.falls_short};
}

void Terminal::expect_stop(bool saves) {
  // Schedulers warn of a time limit with the last three.
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    static_cast<void>(std::signal(signal, request_stop));
  }
  // Under nohup, a hang-up is ignored and must stay so.
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) {
    static_cast<void>(std::signal(SIGHUP, SIG_IGN));
  }
  if (saves) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // it must outlive the reader of its log
  }
}

bool Terminal::trusts(const std::string& player) {
  if (Context::trusts(player) || isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    return Context::trusts(player);
  }
  fmt::print(stderr, "The opponent {:?} is code, and can do anything that you can. Run it? [y/N] ",
             player);
  std::string answer;
  const auto handler = std::signal(SIGINT, SIG_DFL);  // there is nothing to save yet
  std::getline(std::cin, answer);
  static_cast<void>(std::signal(SIGINT, handler));
  return contains(std::array{"y", "yes"}, lower_case(trimmed(answer)));
}

void Terminal::read_positions(bool must_be_playing,
                              const std::function<void(std::span<const Game>)>& take) {
  std::vector<Game> games;
  const auto pass_on = [&] { take(std::exchange(games, {})); };
  StandardInput input(as_json ? std::function([] {}) : pass_on);
  std::istream lines(&input);
  lines.exceptions(std::ios::badbit);  // or the stream would swallow what `take` throws
  c4::read_positions(lines, "standard input", [&](const Game& game, std::string_view /*rest*/) {
    if (must_be_playing) {
      require_playing(game);
    }
    games.push_back(game);
  });
  pass_on();
}

std::string Terminal::call(std::string_view command, const fs::path& path) const {
  const char* launcher = std::getenv("C4LAB_COMMAND");
  // A path must not be taken for a flag, or for a classical player.
  const std::string text = path.string();
  return fmt::format(
      "{} {} {}", launcher != nullptr ? shell_word(launcher) : "c4lab", command,
      shell_word(text.starts_with('-') || classical_player(text) ? "./" + text : text));
}

int reporting_errors(const std::function<int()>& work) try {
  return work();
} catch (const std::exception& error) {
  std::cerr << "c4lab: " << error.what() << '\n';
  return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

}  // namespace c4::cli
