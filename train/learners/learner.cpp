#include "train/learners/learner.hpp"

#include <algorithm>
#include <cmath>

#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

bool has_sound_weights(const NetworkState& state) {
  for (const auto& [name, tensor] : state.weights) {
    if (!std::ranges::all_of(tensor.values, [](float x) { return std::abs(x) < largest_weight; })) {
      return false;
    }
  }
  return all_finite(state.optimiser.second_moments);
}

bool gives_sound_outputs(const Evaluator& network) {
  constexpr auto boards = soundness_boards();
  std::array<Evaluation, boards.size()> outputs{};
  network.evaluate(boards, outputs);
  const auto is_sound = [](float output) { return std::abs(output) < largest_output; };
  return std::ranges::all_of(outputs, [&](const Evaluation& output) {
    return is_sound(output.value) && std::ranges::all_of(output.scores, is_sound);
  });
}

}  // namespace

Game Learner::opening(Rng rng) const { return random_opening(settings_.opening, rng); }

bool Learner::is_sound() const {
  return has_sound_weights(network_->save()) && gives_sound_outputs(*network_);
}

LossTally Learner::teach(const Lesson& lesson, Workers& workers) {
  if (lesson.boards.empty()) {
    return {};
  }
  const double loss = network_->backward(lesson, workers);
  AdamSettings adam = traits_.applied_to(settings_.adam);
  adam.rate *= rate_share_;
  network_->update(adam, workers);
  return {.sum = loss * static_cast<double>(lesson.boards.size()),
          .positions = lesson.boards.size()};
}

Heads LearnerSettings::heads() const { return learners().at(kind).heads; }

}  // namespace c4
