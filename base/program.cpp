#include "base/program.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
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
pid_t spawn(std::vector<std::string> words, pid_t group, std::array<int, 3> streams,
            std::vector<std::string> variables = {}) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_adddup2(&files, streams.at(stream), stream);
  }
  sigset_t ignored_by_us;
  sigemptyset(&ignored_by_us);
  sigaddset(&ignored_by_us, SIGPIPE);
  sigaddset(&ignored_by_us, SIGXFSZ);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&settings, group);
  posix_spawnattr_setsigdefault(&settings, &ignored_by_us);

  for (char* const* own = environ; *own != nullptr; ++own) {
    variables.emplace_back(*own);
  }
  const auto pointers_to = [](std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
  };
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front().c_str(), &files, &settings,
                                 pointers_to(words).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&settings);
  if (error != 0) {
    throw InputError("cannot start {}: {}", quote(words.front()), std::strerror(error));
  }
  return child;
}

/// Empty at its end.
std::string read_from(int descriptor) {
  std::array<char, longest_reply> bytes;  // NOLINT(*-member-init): too large to clear for each move
  const ssize_t count = read(descriptor, bytes.data(), bytes.size());
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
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
Program::Program(std::span<const std::string> words, std::span<const std::string> variables)
    : watchdog_(spawn({"/bin/sh", "-c", "read -r line; kill -s KILL 0"}, 0,
                      {lifeline_.reader, errors_.writer, errors_.writer})) {
  try {
    program_ = spawn({words.begin(), words.end()}, watchdog_,
                     {input_.reader, output_.writer, errors_.writer},
                     {variables.begin(), variables.end()});
  } catch (const InputError&) {
    kill_all();
    throw;
  }
  close(std::exchange(output_.writer, -1));
  fcntl(input_.writer, F_SETFL, O_NONBLOCK);  // it may never read
}

Program::~Program() {
  kill_all();
  double no_time = 0;
  read_more(no_time, 0);  // for its last words on standard error
}

void Program::kill_all() const {
  kill(-watchdog_, SIGKILL);
  for (const pid_t child : {watchdog_, program_}) {
    if (child > 0) {
      kill(child, SIGKILL);  // it may have left the group
      waitpid(child, nullptr, 0);
    }
  }
}

void Program::send(std::string_view text) const {
  [[maybe_unused]] const ssize_t sent = write(input_.writer, text.data(), text.size());
}

Program::Silence Program::wait_until_read(double seconds) {
  // Nothing signals that a pipe is empty, and a program that waits empties it in microseconds.
  constexpr int quick_looks = 100;
  for (int look = 0, unread = 0; ioctl(input_.reader, FIONREAD, &unread) == 0 && unread > 0;
       ++look) {
    sched_yield();
    if (!read_more(seconds, look < quick_looks ? 0 : 0.001)) {
      return Silence::ended;
    }
    if (heard_.size() > longest_reply) {
      break;
    }
    if (seconds <= 0) {
      return Silence::too_long;
    }
  }
  return Silence::none;
}

std::string Program::take_unheard(double seconds_to_wait) {
  const auto lines = [&] { return std::string_view(heard_).substr(0, heard_.rfind('\n') + 1); };
  while (read_more(seconds_to_wait, 0.25) && seconds_to_wait > 0 && trimmed(lines()).empty() &&
         heard_.size() <= longest_reply) {
  }
  std::string unheard(trimmed(lines()));
  heard_.erase(0, lines().size());
  return unheard;
}

Program::Reply Program::listen(double seconds) {
  while (true) {
    heard_.erase(0, heard_.find_first_not_of(" \t\r\n"));
    if (const std::size_t end = heard_.find('\n');
        end != std::string::npos || heard_.size() > longest_reply) {
      Reply reply{.line = std::string(trimmed(heard_.substr(0, end)))};
      heard_.erase(0, end);
      return reply;
    }
    if (seconds <= 0) {
      return {.silence = Silence::too_long};
    }
    if (!read_more(seconds, 0.25)) {
      return {.silence = Silence::ended};
    }
  }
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

bool Program::read_more(double& seconds, double longest_wait) {
  const double start = wall_clock();
  std::array<pollfd, 2> streams{
      {{.fd = output_.reader, .events = POLLIN}, {.fd = errors_.reader, .events = POLLIN}}};
  poll(streams.data(), streams.size(),
       static_cast<int>(std::ceil(1000 * std::min(seconds, longest_wait))));
  // Time counts in short waits, so that a pause of the whole job is not held against the program.
  seconds -= std::min(wall_clock() - start, 0.5);
  if (streams[1].revents != 0) {
    const std::string errors = read_from(errors_.reader);
    static_cast<void>(std::fwrite(errors.data(), 1, errors.size(), stderr));
  }
  if (streams[0].revents == 0) {
    return true;
  }
  const std::string more = read_from(output_.reader);
  heard_ += more;
  return !more.empty();
}

}  // namespace c4
