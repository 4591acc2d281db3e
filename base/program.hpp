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
/// when this ends, and also when our own process does, however that comes about.
class Program {
 public:
  /// Looks for the first word on the PATH. Throws InputError if it cannot be started.
  explicit Program(std::span<const std::string> words);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  enum class Silence : std::uint8_t { none, too_long, ended };
  struct Reply {
    std::string line;
    Silence silence = Silence::none;
  };

  /// Drops whatever the program has said unasked, and then sends the line.
  void ask(std::string_view line);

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

  /// Returns false at the end of its output.
  bool read_more();
  void kill_all() const;

  Pipe lifeline_;
  Pipe input_;  // we keep the reading end too, so that no write raises SIGPIPE
  Pipe output_;
  pid_t watchdog_ = 0;  // it leads the process group
  pid_t program_ = 0;
  std::string heard_;
  bool was_asked_ = false;
};

}  // namespace c4
