#include "lab/output/console.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clocks.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"

namespace c4 {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(Style style)
    : style_(style),
      terminal_(caller_ != nullptr ? caller_->can_redraw : can_redraw()),
      started_(wall_clock()),
      last_status_(started_) {}

Console::Console(Console& whole, std::string name) : Console(Style::silent) {
  whole_ = &whole;
  name_ = std::move(name);
}

Console::~Console() { clear_status(); }

// A closed log is no reason to stop a run, so a failed write is ignored.
void Console::write(std::string_view text) const {
  if (style_ == Style::shown && caller_ != nullptr) {
    caller_->show(text);
  } else if (style_ == Style::shown) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
  }
}

void Console::say(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  clear_status();
  write(fmt::format("{}\n", line));
}

void Console::warn(std::string_view line) {
  if (whole_ != nullptr) {
    whole_->warn(fmt::format("{}: {}", name_, line));
  }
  remark(&Remarks::warnings, "Warning", line);
}

void Console::note(std::string_view line) { remark(&Remarks::notes, "Note", line); }

void Console::remark(std::vector<std::string> Remarks::* kind, std::string_view label,
                     std::string_view line) {
  Remarks& remarks = remarks_of(caller_);
  const std::scoped_lock lock(remarks.mutex);
  if (style_ == Style::shown && !contains(remarks.*kind, line)) {
    (remarks.*kind).emplace_back(line);
    say(fmt::format("{}: {}", label, line));
  }
}

Remarks& remarks_of(Caller* caller) {
  static Remarks of_the_program;
  return caller != nullptr ? caller->remarks : of_the_program;
}

void Console::status(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  const double now = wall_clock();
  const double pause =
      terminal_ ? 0.1
                : std::clamp((now - started_) / 10, last_status_ > started_ ? 10.0 : 2.0, 3600.0);
  if (now - last_status_ < pause) {
    return;
  }
  last_status_ = now;
  if (terminal_) {
    write(fmt::format("{}{}", erase_line, line.substr(0, terminal_width() - 1)));
    status_shown_ = true;
  } else {
    say(line);
  }
}

void Console::clear_status() {
  const std::scoped_lock lock(mutex_);
  if (status_shown_) {
    write(erase_line);
    status_shown_ = false;
  }
}

std::string progress_text(double share_done, std::optional<double> seconds_left) {
  return fmt::format("{:3.0f}%{}", std::floor(100 * share_done),
                     seconds_left ? fmt::format(", {} left", rough_duration(*seconds_left)) : "");
}

}  // namespace c4
