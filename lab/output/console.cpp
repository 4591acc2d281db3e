#include "lab/output/console.hpp"

#include <cmath>

#include "base/numbers.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {

void Console::handle(const Event& event) {
  const std::scoped_lock lock(mutex_);
  if (const auto* message = std::get_if<Message>(&event)) {
    show(*message);
  } else if (const auto* progress = std::get_if<Progress>(&event)) {
    show(*progress);
  } else if (const auto* compared = std::get_if<Compared>(&event)) {
    show(Message{.text = interim_text(compared->summary)});
  }
}

void Console::show(const Message& message) {
  constexpr std::array labels{"", "Note: ", "Warning: ", "Caveat: "};
  if (!is_quiet_ || message.kind != Message::Kind::news) {
    clear_progress();
    write(fmt::format("{}{}\n", labels.at(static_cast<std::size_t>(message.kind)), message.text));
  }
}

void Console::show(const Progress& progress) {
  const double now = wall_clock();
  const double in_a_log =
      std::clamp((now - started_) / 10, last_progress_ > started_ ? 10.0 : 2.0, 3600.0);
  if (is_quiet_ || now - last_progress_ < (erase_line_.empty() ? in_a_log : 0.1)) {
    return;
  }
  last_progress_ = now;
  const auto& [share, left, detail] = progress;
  std::string line = share ? fmt::format("{:3.0f}%", std::floor(100 * *share)) : "";
  line += left ? fmt::format(", {} left", rough_duration(*left)) : "";
  line += (line.empty() || detail.empty() ? "" : " | ") + detail;
  has_progress_line_ = !erase_line_.empty();
  write(has_progress_line_ ? erase_line_ + line.substr(0, width() - 1) : line + '\n');
}

void Console::clear_progress() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_progress_line_, false)) {
    write(erase_line_);
  }
}

}  // namespace c4
