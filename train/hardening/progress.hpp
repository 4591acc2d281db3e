#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/record.hpp"
#include "train/hardening/detours.hpp"

namespace c4 {

struct HardeningRound {
  std::uint64_t positions = 0;
  std::uint64_t mistakes = 0;
  std::uint64_t lessons = 0;
};

void fields(auto& io, Is<HardeningRound> auto& round) {
  io.required("positions", round.positions);
  io.required("mistakes", round.mistakes);
  io.required("lessons", round.lessons);
}

/// How far a hardening has got, as its checkpoint keeps it.
struct HardeningProgress {
  std::string task;  ///< tells the model and the position that it began with
  Model model;       ///< of the last round
  Preferences taught;
  std::vector<HardeningRound> rounds;
  /// The hardening_task() of each model that was the best so far.
  std::vector<std::string> written;
};

std::string hardening_task(const Model& model, const Board& start);

void save_progress(const HardeningProgress& progress, const fs::path& file);

/// Empty if the file is missing. Throws InputError if it is damaged.
std::optional<HardeningProgress> load_progress(const fs::path& file);

}  // namespace c4
