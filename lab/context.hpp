#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/files.hpp"
#include "base/lists.hpp"
#include "base/user_code.hpp"

namespace c4 {

class Game;
struct Reply;
struct Summary;

struct Message {
  enum class Kind : std::uint8_t { news, note, warning, caveat };

  Kind kind = Kind::news;
  std::string text;

  bool operator==(const Message&) const = default;
};

struct Progress {
  std::optional<double> share_done;
  std::optional<double> seconds_left;
  std::string detail;
};

/// A run's champions have been measured, and it goes on.
struct Compared {
  const Summary& summary;
};

/// A part of a long result, such as one position's answer. Its JSON, if it has any, is an item of
/// the result's `positions`.
struct Answered {
  const Reply& answer;
};

/// The command was told to stop in work that cannot. The caller must now end the process.
struct Abandoned {
  const Reply& so_far;
};

using Event = std::variant<Message, Progress, Compared, Answered, Abandoned>;

/// All that differs between the callers of a command. This one shows nothing and trusts nobody.
class Context {
 public:
  explicit Context(UserCode own = {}) : code(std::move(own)) {}
  virtual ~Context() = default;

  /// From any thread.
  virtual void handle(const Event& /*event*/) {}

  void say(std::string text) { handle(Message{Message::Kind::news, std::move(text)}); }
  void note(std::string text) { remark({Message::Kind::note, std::move(text)}); }
  void warn(std::string text) { remark({Message::Kind::warning, std::move(text)}); }

  /// The notes and warnings so far. Each was an event once, however often it came.
  [[nodiscard]] std::vector<Message> remarks() const {
    const std::scoped_lock lock(mutex_);
    return remarks_;
  }

  /// From now on the command watches `stop`. One that `saves` must be left to end by itself.
  virtual void expect_stop(bool /*saves*/) {}

  /// Whether this program or script may run. A caller may also ask the user.
  virtual bool trusts(const std::string& player) { return trusts_all || contains(trusted, player); }

  /// Passes on batches of positions, for a command that was given none.
  virtual void read_positions(bool /*must_be_playing*/,
                              const std::function<void(std::span<const Game>)>& /*take*/) {}

  /// A flag such as `--out` as this caller writes it, with its value if that is given.
  [[nodiscard]] virtual std::string argument(std::string_view flag,
                                             std::string_view /*value*/ = "") const {
    return std::string(flag);
  }
  /// What this caller types to run a command on a file or folder.
  [[nodiscard]] virtual std::string call(std::string_view command, const fs::path& path) const {
    return std::string(command) + ' ' + path.string();
  }

  UserCode code;
  /// If set, a run waits for it at each comparison that all its jobs have reached.
  std::function<void(const Summary&, const fs::path& folder)> on_comparison;
  std::vector<std::string> trusted;
  bool trusts_all = false;
  std::atomic<bool> stop = false;
  bool owns_process = false;
  int first_column = 1;  ///< in results

 private:
  void remark(const Message& message) {
    std::unique_lock lock(mutex_);
    if (!contains(remarks_, message)) {
      remarks_.push_back(message);
      lock.unlock();
      handle(message);
    }
  }

  mutable std::mutex mutex_;
  std::vector<Message> remarks_;
};

}  // namespace c4
