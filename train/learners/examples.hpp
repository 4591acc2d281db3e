#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "arena/matches/play_games.hpp"
#include "nn/trainable.hpp"

namespace c4 {

/// A position, and what a network should come to say about it.
struct Example {
  Board board;
  ColumnScores policy{};
  float value = 0;

  [[nodiscard]] Example mirror_image() const;
};

/// Appends the positions of a finished game that its players thought about, last first. With
/// `only`, just those where that seat moved. The value is the lambda-return.
void add_examples(std::vector<Example>& examples, const SeatedGame& finished,
                  std::optional<Seat> only, double lambda, double discount = 1);

/// The latest examples.
class ReplayBuffer {
 public:
  explicit ReplayBuffer(std::size_t capacity) : capacity_(capacity) {}

  void add(const Example& example);

  /// Examples drawn with replacement, each mirrored half the time. It must not be empty.
  [[nodiscard]] Lesson draw(std::size_t count, Rng& rng) const;

  /// Oldest first, each as its column states, its policy and its value.
  [[nodiscard]] std::vector<float> save() const;
  void load(std::span<const float> saved);

 private:
  std::size_t capacity_;
  std::deque<Example> examples_;
};

}  // namespace c4
