#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "arena/grading/graded_set.hpp"
#include "base/names.hpp"

namespace c4 {

/// Thirds of the board: on 7×6 up to 14 discs, up to 28, and more.
enum class Stage : std::uint8_t { opening, middle, end };
inline constexpr Names<Stage, 3> stage_names{{"opening", "middle", "end"}};

/// A share with its 95% Wilson interval, and what the random player would score on average.
struct MistakeRate {
  double rate = 0;
  double low = 0;
  double high = 0;
  double random = 0;
};

struct Mistakes {
  std::uint64_t positions = 0;
  std::uint64_t possible = 0;  ///< positions in which some move is a mistake
  std::uint64_t made = 0;
  double expected_of_random = 0;

  /// Empty if there is no such position.
  [[nodiscard]] std::optional<MistakeRate> of_all() const;
  [[nodiscard]] std::optional<MistakeRate> where_possible() const;

  Mistakes& operator+=(const Mistakes& more);
};

struct Grade {
  std::array<Mistakes, 3> stages;

  [[nodiscard]] Mistakes total() const;
  Grade& operator+=(const Grade& more);
};

/// Solves the positions that have no scores, and leaves out those that are too hard. `graded` is
/// told of each position, on any thread.
Grade grade(const Player& player, GradedSet set, std::uint64_t seed, Workers& workers,
            const std::function<void(const Grade&)>& graded = {});

}  // namespace c4
