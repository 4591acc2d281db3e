#include "base/program.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clocks.hpp"
#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

constexpr std::size_t longest_reply = 65'536;

/// In the process group `group`, or for 0 in a new one.
pid_t spawn(std::vector<std::string> words, pid_t group, int input, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  sigset_t ignored_by_us;
  sigemptyset(&ignored_by_us);
  sigaddset(&ignored_by_us, SIGPIPE);
  sigaddset(&ignored_by_us, SIGXFSZ);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&settings, group);
  posix_spawnattr_setsigdefault(&settings, &ignored_by_us);

  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &files, &settings, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&settings);
  if (error != 0) {
    throw InputError("cannot start {}: {}", quote(words.front()), std::strerror(error));
  }
  return child;
}

bool becomes_readable(int descriptor, double seconds) {
  pollfd wanted{.fd = descriptor, .events = POLLIN};
  return poll(&wanted, 1, static_cast<int>(1000 * seconds)) > 0;
}

}  // namespace

std::vector<std::string> command_words(std::string_view command) {
  std::vector<std::string> words;
  bool is_in_a_word = false;
  char open_quote = 0;
  for (const char letter : command) {
    const bool is_gap = open_quote == 0 && (letter == ' ' || letter == '\t');
    if (!is_gap && !is_in_a_word) {
      words.emplace_back();
    }
    is_in_a_word = !is_gap;
    if (open_quote != 0 ? letter == open_quote : letter == '"' || letter == '\'') {
      open_quote = open_quote != 0 ? '\0' : letter;
    } else if (!is_gap) {
      words.back() += letter;
    }
  }
  if (open_quote != 0) {
    throw InputError("its command opens a {} and does not close it", open_quote);
  }
  return words;
}

Program::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a program");
  }
  reader = ends[0];
  writer = ends[1];
}

Program::Pipe::~Pipe() {
  close(reader);
  close(writer);
}

// The lifeline closes when our process ends, even by SIGKILL. The watchdog then kills its group.
Program::Program(std::span<const std::string> words)
    : watchdog_(spawn({"/bin/sh", "-c", "read -r line; kill -s KILL 0"}, 0, lifeline_.reader,
                      STDERR_FILENO)) {
  try {
    program_ = spawn({words.begin(), words.end()}, watchdog_, input_.reader, output_.writer);
  } catch (const InputError&) {
    kill_all();
    throw;
  }
  close(std::exchange(output_.writer, -1));
  fcntl(input_.writer, F_SETFL, O_NONBLOCK);  // it may never read
}

Program::~Program() { kill_all(); }

void Program::kill_all() const {
  kill(-watchdog_, SIGKILL);
  for (const pid_t child : {watchdog_, program_}) {
    if (child > 0) {
      kill(child, SIGKILL);  // it may have left the group
      waitpid(child, nullptr, 0);
    }
  }
}

void Program::ask(std::string_view line) {
  if (std::exchange(was_asked_, true) && becomes_readable(output_.reader, 0)) {
    read_more();
  }
  heard_.clear();
  const std::string text = fmt::format("{}\n", line);
  [[maybe_unused]] const ssize_t sent = write(input_.writer, text.data(), text.size());
}

Program::Reply Program::listen(double seconds) {
  // Time counts in short waits, so that a pause of the whole job is not held against the program.
  constexpr double longest_wait = 0.25;
  while (seconds > 0) {
    const double start = wall_clock();
    heard_.erase(0, heard_.find_first_not_of(" \t\r\n"));
    if (const std::size_t end = heard_.find('\n');
        end != std::string::npos || heard_.size() > longest_reply) {
      Reply reply{.line = std::string(trimmed(heard_.substr(0, end)))};
      heard_.erase(0, end);
      return reply;
    }
    if (becomes_readable(output_.reader, std::min(seconds, longest_wait)) && !read_more()) {
      return {.silence = Silence::ended};
    }
    seconds -= std::min(wall_clock() - start, 2 * longest_wait);
  }
  return {.silence = Silence::too_long};
}

std::optional<std::string> Program::wait() {
  int status = 0;
  while (waitpid(program_, &status, 0) < 0 && errno == EINTR) {
  }
  program_ = 0;
  if (WIFSIGNALED(status)) {
    return fmt::format("its process died ({})", strsignal(WTERMSIG(status)));
  }
  if (status != 0) {
    return fmt::format("its process exited with status {}", WEXITSTATUS(status));
  }
  return std::nullopt;
}

bool Program::read_more() {
  std::array<char, 4096> bytes{};
  const ssize_t count = read(output_.reader, bytes.data(), bytes.size());
  heard_.append(bytes.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

}  // namespace c4
