#include "arena/players/faults.hpp"

#include <fmt/format.h>

#include "engine/history.hpp"
#include "engine/notation.hpp"

namespace c4 {

void Faults::raise(const std::string& words) const {
  if (cause) {
    std::rethrow_exception(cause);
  }
  throw std::runtime_error(words + example);
}

void FaultLog::add(const Misplay& misplay, const Board& board) {
  const std::scoped_lock lock(mutex_);
  if (faults_.total() == 0) {
    faults_.example =
        fmt::format("in position {} {}", position_text(game_behind(board)), misplay.what());
    faults_.cause = misplay.cause;
  }
  ++(faults_.*misplay.count);
}

Faults FaultLog::faults() const {
  const std::scoped_lock lock(mutex_);
  Faults faults = faults_;
  faults.has_moved = has_moved_;
  return faults;
}

}  // namespace c4
