#pragma once

#include <deque>
#include <span>
#include <vector>

#include "nn/trainable.hpp"
#include "train/learners/examples.hpp"

namespace c4 {

/// The latest examples.
class ReplayBuffer {
 public:
  explicit ReplayBuffer(std::size_t capacity) : capacity_(capacity) {}

  void add(const Example& example);

  /// Examples drawn with replacement, each mirrored half the time. It must not be empty.
  [[nodiscard]] Lesson draw(std::size_t count, Rng& rng) const;

  /// Oldest first, each as its 7 column states, its policy and its value.
  [[nodiscard]] std::vector<float> save() const;
  void load(std::span<const float> saved);

 private:
  std::size_t capacity_;
  std::deque<Example> examples_;
};

}  // namespace c4
