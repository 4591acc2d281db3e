#include "train/examples.hpp"

#include <algorithm>
#include <array>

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
  float value = finished.game.board().is_lost() ? -1 : 0;
  for (auto thought = finished.thoughts.rbegin(); thought != finished.thoughts.rend(); ++thought) {
    --ply;
    const float weight = thought->is_random ? 0 : static_cast<float>(lambda);
    value = ((1 - weight) * thought->value) - (weight * value);
    if (!only || (finished.first == *only) == (ply % 2 == 0)) {
      examples.push_back({.board = boards[ply], .policy = thought->policy, .value = value});
    }
  }
}

}  // namespace c4
