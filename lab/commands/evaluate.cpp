#include "lab/commands/answers.hpp"
#include "lab/store/players.hpp"

namespace c4 {

extern void reply_to(const NetworkOutputs& outputs, Reply& reply, const Context& /*context*/) {
  std::vector<float> all;
  if (outputs.heads.policy) {
    reply.json["scores"] = outputs.scores;
    append(all, outputs.scores);
  }
  if (outputs.heads.value) {
    reply.json["value"] = all.emplace_back(outputs.value);
  }
  reply.text = fmt::to_string(fmt::join(all, " "));
}

Answers<NetworkOutputs> evaluate(const EvaluateRequest& request, Context& context) {
  const auto model = parse_model(request.model, context);
  const auto network = make_evaluator(*model);
  const auto ask = [&](const Game& game, std::size_t /*number*/, Workers& /*workers*/) {
    Evaluation found;
    network->evaluate(std::array{game.board()}, {&found, 1});
    return NetworkOutputs{found, model->architecture.heads()};
  };
  return answer_positions<NetworkOutputs>(request.positions, context, 1, 0, ask);
}

extern Command evaluate_command() {
  const auto request = std::make_shared<EvaluateRequest>();
  return {.name = "evaluate",
          .help = "Give a network's own outputs: a score for each column, a value, or both",
          .examples = {"evaluate best 4453"},
          .parameters = {parameter("MODEL", request->model,
                                   "best, a model file, a run's folder or its milestone"),
                         positions_parameter(request->positions)},
          .run = [=](Context& context) {
            return positions_reply(evaluate(*request, context), context);
          }};
}

}  // namespace c4
