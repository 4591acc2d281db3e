#include "train/learners/examples.hpp"

#include <algorithm>
#include <array>

#include "train/learners/teaching.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

constexpr std::size_t floats_per_example = (2 * column_count) + 1;

}  // namespace

Example Example::mirror_image() const {
  Example image{.board = board.mirror_image(), .value = value};
  std::ranges::reverse_copy(policy, image.policy.begin());
  return image;
}

void add_examples(std::vector<Example>& examples, const SeatedGame& finished,
                  std::optional<Seat> only, double lambda, double discount) {
  const auto boards = finished.game.boards_before();
  int ply = finished.game.board().ply();
  LambdaReturn returns(finished.game.board(), lambda, discount);
  for (auto thought = finished.thoughts.rbegin(); thought != finished.thoughts.rend(); ++thought) {
    --ply;
    const float value = returns.step_back(thought->value, thought->is_random);
    if (!only || (finished.first == *only) == (ply % 2 == 0)) {
      examples.push_back({.board = boards[ply], .policy = thought->policy, .value = value});
    }
  }
}

void ReplayBuffer::add(const Example& example) {
  examples_.push_back(example);
  if (examples_.size() > capacity_) {
    examples_.pop_front();
  }
}

Lesson ReplayBuffer::draw(std::size_t count, Rng& rng) const {
  Lesson lesson;
  while (lesson.boards.size() < count) {
    const Example& drawn = examples_[rng.below(examples_.size())];
    const auto [board, policy, value] = rng.below(2) == 0 ? drawn : drawn.mirror_image();
    lesson.boards.push_back(board);
    lesson.policies.push_back(policy);
    lesson.values.push_back(value);
  }
  return lesson;
}

std::vector<float> ReplayBuffer::save() const {
  std::vector<float> saved;
  saved.reserve(examples_.size() * floats_per_example);
  for (const auto& [board, policy, value] : examples_) {
    for (Column column = 0; column < column_count; ++column) {
      saved.push_back(static_cast<float>(board.column_state(column)));
    }
    append(saved, policy);
    saved.push_back(value);
  }
  return saved;
}

void ReplayBuffer::load(std::span<const float> saved) {
  require_fit(saved.size() % floats_per_example == 0, "a replay buffer");
  examples_.clear();
  for (; saved.size() >= floats_per_example; saved = saved.subspan(floats_per_example)) {
    Bitboard key = 0;
    for (Column column = 0; column < column_count; ++column) {
      require_fit(saved[column] >= 0 && saved[column] < (1 << column_stride) - 1,
                  "a replay buffer");
      key |= Bitboard{static_cast<unsigned>(saved[column])} << (column * column_stride);
    }
    Example example{.board = Board::from_key(key), .value = saved[floats_per_example - 1]};
    std::ranges::copy(saved.subspan(column_count, column_count), example.policy.begin());
    add(example);
  }
}

}  // namespace c4
