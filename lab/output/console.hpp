#pragma once

#include "base/clocks.hpp"
#include "lab/context.hpp"

namespace c4 {

/// Shows events as text. On a screen, progress is one line that redraws itself. In a log it is
/// plain lines, which grow further apart as the command gets older.
class Console : public Context {
 public:
  void handle(const Event& event) override;
  void clear_progress();

 protected:
  virtual void write(std::string_view text) = 0;
  [[nodiscard]] virtual std::size_t width() const { return 80; }

  std::string erase_line_;  // empty for a log
  bool is_quiet_ = false;   // then it shows no news and no progress

 private:
  void show(const Message& message);
  void show(const Progress& progress);

  std::recursive_mutex mutex_;
  bool has_progress_line_ = false;
  double started_ = wall_clock();
  double last_progress_ = started_;
};

}  // namespace c4
