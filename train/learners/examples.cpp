#include "train/learners/examples.hpp"

#include <algorithm>
#include <array>

#include "train/learners/teaching.hpp"

namespace c4 {

Example Example::mirror_image() const {
  Example image{.board = board.mirror_image(), .value = value};
  std::ranges::reverse_copy(policy, image.policy.begin());
  return image;
}

void add_examples(std::vector<Example>& examples, const SeatedGame& finished,
                  std::optional<Seat> only, double lambda) {
  const auto boards = finished.game.boards_before();
  int ply = finished.game.board().ply();
  LambdaReturn returns(finished.game.board(), lambda);
  for (auto thought = finished.thoughts.rbegin(); thought != finished.thoughts.rend(); ++thought) {
    --ply;
    const float value = returns.step_back(thought->value, thought->is_random);
    if (!only || (finished.first == *only) == (ply % 2 == 0)) {
      examples.push_back({.board = boards[ply], .policy = thought->policy, .value = value});
    }
  }
}

}  // namespace c4
