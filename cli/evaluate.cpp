#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

int evaluate(const Arguments& arguments) {
  const auto model = parse_model(arguments.text("MODEL"));
  const auto network = make_evaluator(*model);
  print_answers(arguments, 1, Sharing::by_position, [&](const Question& question) {
    Evaluation result;
    network->evaluate({&question.board, 1}, {&result, 1});
    Answer answer;
    std::vector<float> outputs;
    if (model->architecture.heads().policy) {
      answer.fields["scores"] = result.scores;
      outputs.assign(result.scores.begin(), result.scores.end());
    }
    if (model->architecture.heads().value) {
      answer.fields["value"] = result.value;
      outputs.push_back(result.value);
    }
    answer.text = fmt::to_string(fmt::join(outputs, " "));
    return answer;
  });
  return 0;
}

}  // namespace

Command evaluate_command() {
  return {
      .name = "evaluate",
      .help = "Give a network's own outputs: seven scores, a value, or both",
      .examples = {"evaluate best 4453"},
      .parameters = {{"MODEL", "best, a model file, a run's folder or its milestone", Takes::one},
                     positions_parameter()},
      .run = evaluate};
}

}  // namespace c4::cli
