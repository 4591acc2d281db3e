#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace c4 {

/// Splits a command at spaces, but not within single or double quotes. Nothing else in it has any
/// meaning. Throws InputError if a quote is not closed.
std::vector<std::string> command_words(std::string_view command);

/// Another program, which is spoken to a line at a time. It and all that it has started are killed
/// when this ends, and also when our own process does, however that comes about. Its standard error
/// passes through us, so that nothing which escapes can hold ours open.
class Program {
 public:
  /// Looks for the first word on the PATH. Throws InputError if it cannot be started. Each of the
  /// `variables` is a NAME=VALUE to add to our own.
  explicit Program(std::span<const std::string> words, std::span<const std::string> variables = {});
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  enum class Silence : std::uint8_t { none, too_long, ended };
  struct Reply {
    std::string line;
    Silence silence = Silence::none;
  };

  void send(std::string_view text) const;

  /// Waits until it has read all that was sent. Whatever it printed before that has then arrived.
  Silence wait_until_read(double seconds);

  /// The whole lines that no listen() has returned, without the blanks around them.
  std::string take_unheard(double seconds_to_wait = 0);

  /// The next line that is not blank. A very long one is cut.
  Reply listen(double seconds);

  /// Waits for a program that has ended its output. Returns how it failed, if it did.
  std::optional<std::string> wait();

 private:
  class Pipe {
   public:
    Pipe();
    ~Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    int reader = -1;
    int writer = -1;
  };

  /// Waits up to so long for more of its output, and takes the time off. Returns false at its end.
  bool read_more(double& seconds, double longest_wait);
  void kill_all() const;

  Pipe lifeline_;
  Pipe input_;  // we keep the reading end too, so that no write raises SIGPIPE
  Pipe output_;
  Pipe errors_;
  pid_t watchdog_ = 0;  // it leads the process group
  pid_t program_ = 0;
  std::string heard_;
};

}  // namespace c4
