// A user's torch.nn.Module as a back end. The loss is ours, and only its gradient goes to PyTorch.

#include "arena/players/outside/outside_player.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/eigen/operations.hpp"
#include "nn/flush_denormals.hpp"
#include "nn/loss.hpp"
#include "nn/networks/source.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

/// Scores and values, of which a network may lack one.
using Outputs = std::pair<std::optional<Floats>, std::optional<Floats>>;

Evaluation row_of(const Outputs& outputs, py::ssize_t row) {
  Evaluation found{.value = outputs.second ? outputs.second->at(row) : 0};
  if (outputs.first) {
    std::copy_n(outputs.first->data(row), column_count, found.scores.begin());
  }
  return found;
}

/// Drives a `Member` of python/c4lab/_member.py.
class PythonNetwork final : public TrainableNetwork {
 public:
  explicit PythonNetwork(Shared member) : member_(std::move(member)) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    const FlushDenormals flush;
    const TrainingLock lock;
    for (std::size_t start = 0; start < boards.size(); start += most_in_a_batch) {
      const auto part = boards.subspan(start, std::min(most_in_a_batch, boards.size() - start));
      const auto outputs = member_->attr("play")(planes_of(part)).cast<Outputs>();
      for (py::ssize_t i = 0; i < std::ssize(part); ++i) {
        results[start + i] = row_of(outputs, i);
      }
    }
  }

  /// In equal parts, so that no normalisation layer meets a small remainder.
  double backward(const Lesson& lesson, Workers& /*workers*/) override {
    const FlushDenormals flush;
    const TrainingLock lock;
    const std::size_t count = lesson.boards.size();
    const std::size_t parts = (count + most_in_a_batch - 1) / most_in_a_batch;
    member_->attr("clear_gradients")();
    double loss = 0;
    for (std::size_t part = 0; part < parts; ++part) {
      loss += add_gradients(lesson, count * part / parts, count * (part + 1) / parts);
    }
    return loss / static_cast<double>(count);
  }

  [[nodiscard]] Tensors gradients() const override {
    const TrainingLock lock;
    return to_tensors(member_->attr("gradients")());
  }

  void update(const AdamSettings& adam, Workers& /*workers*/) override {
    const FlushDenormals flush;
    const TrainingLock lock;
    member_->attr("update")(adam.rate, adam.beta1, adam.beta2, adam.epsilon);
    ++steps_;
  }

  [[nodiscard]] NetworkState save() const override {
    const TrainingLock lock;
    const py::tuple saved = member_->attr("save")();
    return {.weights = to_tensors(saved[0]),
            .optimiser = {.steps = steps_,
                          .first_moments = to_tensors(saved[1]),
                          .second_moments = to_tensors(saved[2])}};
  }

  void load(const NetworkState& state) override {
    const TrainingLock lock;
    steps_ = state.optimiser.steps;
    member_->attr("load")(to_python(state.weights), steps_,
                          to_python(state.optimiser.first_moments),
                          to_python(state.optimiser.second_moments));
  }

 private:
  /// Returns the sum of those positions' losses.
  [[nodiscard]] double add_gradients(const Lesson& lesson, std::size_t start,
                                     std::size_t end) const {
    const auto boards = std::span(lesson.boards).subspan(start, end - start);
    // Dropout draws from this, so that a resumed run repeats it.
    Rng rng(steps_);
    for (const Board& board : boards) {
      rng = rng.stream(board.hash());
    }
    const auto outputs = member_->attr("forward")(planes_of(boards), rng.next()).cast<Outputs>();
    Floats of_scores({std::ssize(boards), py::ssize_t{column_count}});
    Floats of_values(std::ssize(boards));
    const float share = 1 / static_cast<float>(lesson.boards.size());
    double loss = 0;
    for (py::ssize_t i = 0; i < std::ssize(boards); ++i) {
      const auto [scores, unbounded] = row_of(outputs, i);
      const float value = std::clamp(unbounded, -1.0F, 1.0F);
      const PositionLoss by_scores = scores_loss(lesson, start + i, scores);
      const PositionLoss by_value =
          lesson.values.empty() ? PositionLoss() : value_loss(value, lesson.values[start + i]);
      loss += by_scores.loss + by_value.loss;
      for (Column column = 0; column < column_count; ++column) {
        of_scores.mutable_at(i, column) = share * by_scores.gradient[column];
      }
      // That gradient is for the sum before a tanh, and the module applies the tanh itself.
      of_values.mutable_at(i) =
          share * by_value.gradient[0] / std::max(1 - (value * value), least_chance);
    }
    member_->attr("backward")(of_scores, of_values);
    return loss;
  }

  Shared member_;
  std::int64_t steps_ = 0;
};

UserNetwork as_user_network(const Architecture& architecture, const Shared& first_weights,
                            const Shared& make_member) {
  return {.architecture = architecture,
          .first_weights =
              [first_weights](Rng rng) {
                const TrainingLock lock;
                return to_tensors((*first_weights)(rng.next()));
              },
          .make =
              [make_member](const Tensors& weights, Device device) {
                const TrainingLock lock;
                auto network = std::make_unique<PythonNetwork>(
                    shared((*make_member)(device.gpu, device.precision == Precision::bfloat16)));
                network->load({.weights = weights});
                return network;
              }};
}

/// After a lesson on the sample boards: its gradients, the tensors, and the outputs in play.
py::tuple trial_of(TrainableNetwork& network, const Tensors& weights, Heads heads) {
  Lesson lesson{.boards = sample_boards()};
  for (Rng rng; const Board& board : lesson.boards) {
    if (heads.policy) {
      lesson.targets.push_back({.move = random_move(board, rng)});
    }
    if (heads.value) {
      lesson.values.push_back(static_cast<float>(rng.uniform(-1, 1)));
    }
  }
  Workers alone(1);
  network.load({.weights = weights});
  network.backward(lesson, alone);
  return py::make_tuple(to_python(network.gradients()), to_python(network.save().weights),
                        outputs_for_samples(network));
}

py::tuple trials(const eigen::Program& program, const py::object& member, const py::dict& arrays) {
  const Tensors weights = to_tensors(arrays);
  const Heads heads{program.playing.policy.has_value(), program.playing.value.has_value()};
  PythonNetwork module(shared(member));
  return py::make_tuple(
      trial_of(*make_eigen_network(program, weights, Precision::float32), weights, heads),
      trial_of(module, weights, heads));
}

void bind_programs(py::module_& module) {
  using namespace eigen;
  using Sources = std::vector<std::pair<int, bool>>;
  using Index = std::optional<int>;
  module.attr("most_narrow") = most_narrow;
  module.attr("least_input_layer") = least_input_layer;
  module.attr("discs_encoding") = static_cast<int>(Encoding::discs);
  module.def("fills_registers", fills_registers);
  module.def("takes_relu", [](std::string_view name) { return operation_named(name).takes_relu; });
  py::class_<Array>(module, "Array")
      .def(py::init<std::string, std::vector<int>, std::vector<int>, std::vector<float>>());
  py::class_<Step>(module, "Step")
      .def(py::init([](std::string_view name, const Sources& inputs, int width,
                       std::vector<int> sizes, std::vector<float> numbers, bool has_relu) {
        const auto source = [](auto pair) { return Source{pair.first, pair.second}; };
        return Step{&operation_named(name), mapped(inputs, source), width,
                    std::move(sizes),       std::move(numbers),     has_relu};
      }));
  py::class_<Route>(module, "Route").def(py::init<std::vector<Step>, Index, Index, Index>());
  py::class_<Program>(module, "Program")
      .def(py::init<decltype(Program::shapes), std::vector<Array>, Route, Route>())
      .def("trials", trials);
}

}  // namespace

void bind_networks(py::module_& module, py::class_<Context>& context) {
  bind_programs(module);
  context.def("add_network", [](Context& own, const std::string& name,
                                const Architecture& architecture, const py::object& first_weights,
                                const py::object& make_member,
                                std::optional<eigen::Program> program, std::string objection) {
    UserNetwork network = as_user_network(architecture, shared(first_weights), shared(make_member));
    network.program = std::move(program);
    network.objection = std::move(objection);
    return own.code.add(name, std::move(network));
  });
}

}  // namespace c4::python
