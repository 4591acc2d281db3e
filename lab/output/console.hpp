#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/caller.hpp"

namespace c4 {

/// Progress on standard error. On a terminal the status is one line that redraws itself. In a log
/// it is plain lines, which grow further apart as the run gets older. Any thread may call.
class Console {
 public:
  enum class Style : bool { shown, silent };

  explicit Console(Style style = Style::shown);
  /// Passes on only warnings, under this name.
  Console(Console& whole, std::string name);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void say(std::string_view line);

  /// A command shows each of these once, and its JSON lists them.
  void warn(std::string_view line);
  void note(std::string_view line);

  void status(const std::string& line);
  void clear_status();

 private:
  void write(std::string_view text) const;
  void remark(std::vector<std::string> Remarks::* kind, std::string_view label,
              std::string_view line);

  Caller* caller_ = Caller::here();
  Console* whole_ = nullptr;
  std::string name_;
  std::recursive_mutex mutex_;
  Style style_;
  bool terminal_;
  bool status_shown_ = false;
  double started_;
  double last_status_;
};

Remarks& remarks_of(Caller* caller = Caller::here());

/// " 42%, 3m left".
std::string progress_text(double share_done, std::optional<double> seconds_left);

}  // namespace c4
