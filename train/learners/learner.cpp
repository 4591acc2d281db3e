#include "train/learners/learner.hpp"

#include <algorithm>
#include <cmath>

#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

bool has_sound_weights(const NetworkState& state) {
  return all_below(state.weights, largest_weight) && all_finite(state.optimiser.second_moments);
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

Learner::Learner(std::unique_ptr<TrainableNetwork> network, const LearnerSettings& settings)
    : network_(std::move(network)),
      counted_(counted_evaluator({std::shared_ptr<void>(), network_.get()})),

      settings_(settings) {}

std::unique_ptr<Player> Learner::match_player(double explore) const {
  if (settings_.looks_ahead()) {
    return std::make_unique<ValuePlayer>(counted_, Exploration{.share = explore});
  }
  return std::make_unique<PolicyPlayer>(counted_, MoveChoice::highest, explore);
}

Game Learner::opening(Rng rng) const { return random_opening(settings_.opening, rng); }

std::unique_ptr<Learner> Learner::successor(const ConfigParts& config) {
  const NetworkState state = save();
  std::unique_ptr<Learner> next =
      make_learner(std::move(network_), config.of<LearnerSettings>(), config);
  next->load(state);
  next->set_rate_share(rate_share_);
  return next;
}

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

const Registry<LearnerKind>& learners() {
  static const Registry<LearnerKind> all{{
      C4_KIND(LearnerKind, last_move_learner),
      C4_KIND(LearnerKind, td_learner),
      C4_KIND(LearnerKind, alphazero_learner),
  }};
  return all;
}

std::vector<Option> learner_keys() {
  using namespace codecs;
  const Need some_openings =
      need<LearnerSettings>("learner.opening.share", "an opening share above 0",
                            [](const auto& own) { return own.opening.share > 0; });
  const Need a_handicap = need<LearnerSettings>(
      "learner.handicap.explore", "a handicap that explores more than `learner.explore`",
      [](const auto& own) { return own.handicap.explore > own.explore; });
  return {
      option("learner.kind", C4_FIELD(LearnerSettings, kind), learners().codec(),
             "How a member plays and learns; see [Learners](learners.md).", fixed,
             AlsoCalled{{"algorithm", "method", "learner_type"}}),
      option("learner.rate", C4_FIELD(LearnerSettings, adam.rate), number(0, 1e30),
             "Adam's learning rate.", for_updates,
             AlsoCalled{{"learning_rate", "lr", "step_size"}}),
      option("learner.table_boost", C4_FIELD(LearnerSettings, adam.table_boost), number(0, 1000),
             "A pattern network's tables learn at so many times that rate.", for_updates),
      option("learner.explore", C4_FIELD(LearnerSettings, explore), share(),
             "The share of training moves that are random.",
             AlsoCalled{{"exploration", "epsilon", "exploration_rate", "epsilon_greedy"}}),
      option("learner.moves", C4_FIELD(LearnerSettings, moves), one_of(move_choice_names),
             "The other training moves: the highest legal output, or a draw from the softmax. For "
             "`alphazero`, of the search's policy. `td` plays its best.",
             AlsoCalled{{"temperature"}}),
      option("learner.update", C4_FIELD(LearnerSettings, update), one_of(update_after_names),
             "Whether the weights change after each game or after each series.", for_updates),
      option("learner.learn_from", C4_FIELD(LearnerSettings, learn_from), one_of(learn_from_names),
             "Whose moves a member learns from when it plays another member.", for_updates),
      option("learner.lambda", C4_FIELD(LearnerSettings, lambda), share(),
             "How far a position's target rests on the rest of the game. 1 is the outcome, and 0 "
             "the mover's own estimate.",
             for_updates),
      option("learner.discount", C4_FIELD(LearnerSettings, discount), number(0.5, 1),
             "A target shrinks by this factor for each move before the end, so that a quick win "
             "counts for more than a slow one.",
             for_updates, AlsoCalled{{"gamma", "discount_factor"}}),
      option("learner.opening.share", C4_FIELD(LearnerSettings, opening.share), share(),
             "The share of games that begin with random safe moves,"),
      option("learner.opening.plies", C4_FIELD(LearnerSettings, opening.plies),
             whole<int>(1, most_random_plies), "from 1 up to so many.", some_openings),
      option("learner.handicap.lead", C4_FIELD(LearnerSettings, handicap.lead), number(-1, 1),
             "While the mover's value is above this,", a_handicap),
      option("learner.handicap.explore", C4_FIELD(LearnerSettings, handicap.explore), share(),
             "at least this share of its moves are random."),
      option("learner.adam.beta1", C4_FIELD(LearnerSettings, adam.beta1), number(0, 0.999999),
             "The decay of Adam's mean gradient.", for_updates, AlsoCalled{{"momentum"}}),
      option("learner.adam.beta2", C4_FIELD(LearnerSettings, adam.beta2), number(0, 0.999999),
             "The decay of its mean squared gradient.", for_updates),
      option("learner.adam.epsilon", C4_FIELD(LearnerSettings, adam.epsilon), number(1e-30, 1),
             "Added to its divisor.", for_updates),
  };
}

}  // namespace c4
