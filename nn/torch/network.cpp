
#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include <torch/csrc/autograd/autograd.h>
#include <torch/optim/adam.h>
#include <torch/utils.h>

#include "base/lists.hpp"
#include "nn/torch/support.hpp"

namespace c4 {
namespace {

using torch::optim::AdamOptions;
using torch::optim::AdamParamState;

constexpr const char* memory_keys = "genetic.population, threads or the network's size";

/// A score that is finite, so that an empty set gives no NaN in the gradient.
constexpr float excluded = std::numeric_limits<float>::lowest() / 4;

torch::Tensor legal_log_softmax(const torch::Tensor& scores, const torch::Tensor& legal) {
  return scores.masked_fill(~legal, excluded).log_softmax(-1);
}

/// The loss of each position. The last dimension of `scores`, `legal` and `played` is the columns.
torch::Tensor position_losses(Loss kind, const torch::Tensor& scores, const torch::Tensor& legal,
                              const torch::Tensor& played, const torch::Tensor& good) {
  const torch::Tensor log_p = legal_log_softmax(scores, legal);
  const torch::Tensor log_played = log_p.masked_fill(~played, 0).sum(-1);
  const torch::Tensor if_bad =
      kind == Loss::ascent ? log_played : -log_p.masked_fill(played, excluded).logsumexp(-1);
  return torch::where(good, -log_played, if_bad).masked_fill(legal.sum(-1) <= 1, 0);
}

/// [position, column], of whether `holds(position, column)`.
template <class Test>
torch::Tensor mask_of(std::size_t count, torch::Device device, Test holds) {
  const torch::Tensor mask =
      torch::empty({static_cast<std::int64_t>(count), column_count}, torch::kBool);
  auto cells = mask.accessor<bool, 2>();
  for (std::size_t i = 0; i < count; ++i) {
    for (Column column = 0; column < column_count; ++column) {
      cells[static_cast<std::int64_t>(i)][column] = holds(i, column);
    }
  }
  return mask.to(device);
}

// Each `_loss` function sums a head's loss over the lesson's positions from `start`.

torch::Tensor policy_loss(const Lesson& lesson, std::size_t start, const torch::Tensor& scores) {
  const auto mask = [&](auto holds) {
    return mask_of(scores.size(0), scores.device(),
                   [&](std::size_t i, Column column) { return holds(start + i, column); });
  };
  const torch::Tensor legal =
      mask([&](std::size_t i, Column column) { return lesson.boards[i].can_play(column); });
  torch::Tensor loss = torch::zeros({}, scores.options());
  if (!lesson.targets.empty()) {
    const torch::Tensor played =
        mask([&](std::size_t i, Column column) { return column == lesson.targets[i].move; });
    const torch::Tensor good =
        mask([&](std::size_t i, Column /*any*/) { return lesson.targets[i].good; });
    torch::Tensor losses = position_losses(lesson.loss, scores, legal, played, good.select(1, 0));
    if (!lesson.strengths.empty()) {
      losses = losses *
               to_torch(torch::ArrayRef(&lesson.strengths[start], losses.numel()), scores.device());
    }
    loss = loss + losses.sum();
  }
  if (!lesson.policies.empty()) {
    const torch::Tensor shares =
        to_torch(torch::ArrayRef(lesson.policies[start].data(), scores.numel()), scores.device());
    loss = loss - (shares.view_as(scores) * legal_log_softmax(scores, legal)).sum();
  }
  return loss;
}

/// From the sums before the tanh, since (1 + tanh(x)) / 2 is the logistic function of 2x.
torch::Tensor value_loss(const Lesson& lesson, std::size_t start, const torch::Tensor& sums) {
  const torch::Tensor targets =
      to_torch(torch::ArrayRef(&lesson.values[start], sums.numel()), sums.device());
  return torch::binary_cross_entropy_with_logits(2 * sums.flatten(), (1 + targets) / 2, {}, {},
                                                 at::Reduction::Sum);
}

/// A pattern layer before its bias, for so many positions. Those past the boards are empty.
torch::Tensor pattern_sums(const Patterns& patterns, std::span<const Board> boards,
                           std::int64_t count, const torch::Tensor& weight) {
  const PatternIndex index = patterns.index();
  const std::int64_t tables = patterns.table_count();
  const torch::Tensor rows = torch::empty({2, count * tables}, torch::kLong);
  const torch::Tensor by_second = torch::empty({count, 1}, torch::kBool);
  auto picked = rows.accessor<std::int64_t, 2>();
  for (std::int64_t i = 0, next = 0; i < count; ++i) {
    const Board board = i < std::ssize(boards) ? boards[i] : Board();
    by_second.data_ptr<bool>()[i] = !board.first_to_move();
    for (int block = 0; block < index.block_count(); ++block) {
      const PatternIndex::Block found = index.look_up(board, block);
      for (int table = 0; table < found.size; ++table, ++next) {
        picked[0][next] = found.own[table];
        picked[1][next] = found.mirrored[table];
      }
    }
  }
  const torch::Tensor starts = torch::arange(count, weight.options().dtype(torch::kLong)) * tables;
  const torch::Tensor swaps = by_second.to(weight.device());
  std::vector<torch::Tensor> sides;
  for (const torch::Tensor& of_side : rows.to(weight.device()).unbind()) {
    const torch::Tensor sum = std::get<0>(torch::embedding_bag(weight, of_side, starts));
    sides.push_back(torch::where(swaps, sum.roll(weight.size(1) / 2, 1), sum));
  }
  return torch::cat(sides, 1);
}

class TorchNetwork final : public TrainableNetwork {
 public:
  TorchNetwork(Architecture architecture, const Tensors& weights, Device device)
      : architecture_(std::move(architecture)),
        device_(torch_device(device)),
        products_(product_type(device)),
        has_fixed_shapes_(device.gpu || products_ != torch::kFloat),
        chunk_(architecture_.positions_within(device.gpu ? 64'000'000 : 1'000'000)) {
    chunk_ = has_fixed_shapes_ ? std::bit_floor(chunk_) : chunk_;
    load({.weights = weights});
  }

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    const torch::NoGradGuard no_gradients;
    for (std::size_t start = 0; start < boards.size(); start += chunk_) {
      const std::size_t count = std::min(chunk_, boards.size() - start);
      with_torch(memory_keys, [&] {
        evaluate_chunk(boards.subspan(start, count), results.subspan(start, count));
      });
    }
  }

  /// On the CPU, threads take whole chunks, whose gradients are then added in order.
  double backward(const Lesson& lesson, Workers& workers) override {
    adam_->zero_grad();
    const std::size_t chunks = (lesson.boards.size() + chunk_ - 1) / chunk_;
    const std::size_t at_once = device_.is_cpu() ? workers.threads() : 1;
    double loss = 0;
    for (std::size_t first = 0; first < chunks; first += at_once) {
      std::vector<Part> parts(std::min(at_once, chunks - first));
      workers.for_each(parts.size(), [&](std::size_t i) {
        parts[i] = with_torch(memory_keys, [&] { return part_of(lesson, (first + i) * chunk_); });
      });
      for (const Part& part : parts) {
        loss += part.loss;
        with_torch(memory_keys, [&] { add_gradients(part.gradients); });
      }
    }
    return loss;
  }

  [[nodiscard]] Tensors gradients() const override {
    Tensors gradients = zero_tensors(architecture_);
    for (const auto& [name, parameter] : parameters_) {
      if (parameter.grad().defined()) {
        gradients[name] = from_torch(parameter.grad());
      }
    }
    return gradients;
  }

  void update(const AdamSettings& adam, Workers& /*workers*/) override {
    for (const std::size_t group : {0, 1}) {
      dynamic_cast<AdamOptions&>(adam_->param_groups().at(group).options())
          .lr(group == 0 ? adam.rate : adam.rate * adam.table_boost)
          .betas({adam.beta1, adam.beta2})
          .eps(adam.epsilon);
    }
    with_torch(memory_keys, [&] { adam_->step(); });
  }

  [[nodiscard]] NetworkState save() const override {
    NetworkState state;
    for (const auto& [name, parameter] : parameters_) {
      const auto& moments =
          dynamic_cast<const AdamParamState&>(*adam_->state().at(parameter.unsafeGetTensorImpl()));
      state.weights[name] = from_torch(parameter);
      state.optimiser.steps = std::max(state.optimiser.steps, moments.step());
      state.optimiser.first_moments[name] = from_torch(moments.exp_avg());
      state.optimiser.second_moments[name] = from_torch(moments.exp_avg_sq());
    }
    return state;
  }

  void load(const NetworkState& state) override {
    with_torch(memory_keys, [&] { send_to_device(state); });
  }

 private:
  struct Pass {
    std::vector<torch::Tensor> outputs;  // of each layer
    torch::Tensor value_sums;
  };

  /// One chunk's share of a lesson's mean loss.
  struct Part {
    double loss = 0;
    std::vector<torch::Tensor> gradients;  // in the order of the parameters; undefined if unused
  };

  [[nodiscard]] Part part_of(const Lesson& lesson, std::size_t start) const {
    const std::size_t total = lesson.boards.size();
    const Pass pass =
        forward(std::span(lesson.boards).subspan(start, std::min(chunk_, total - start)));
    torch::Tensor sum = torch::zeros({}, torch::device(device_).dtype(torch::kFloat));
    if (architecture_.policy) {
      sum = sum + policy_loss(lesson, start, pass.outputs[*architecture_.policy]);
    }
    if (!lesson.values.empty()) {
      sum = sum + value_loss(lesson, start, pass.value_sums);
    }
    const torch::Tensor share = sum / static_cast<double>(total);
    const std::vector parameters = mapped(parameters_, [](auto& named) { return named.second; });
    return {.loss = share.item<double>(),
            .gradients = torch::autograd::grad({share}, parameters, {}, /*retain_graph=*/false,
                                               /*create_graph=*/false, /*allow_unused=*/true)};
  }

  void add_gradients(const std::vector<torch::Tensor>& gradients) {
    auto gradient = gradients.begin();
    for (auto& [name, parameter] : parameters_) {
      if (const torch::Tensor& more = *gradient++; more.defined()) {
        parameter.mutable_grad() = parameter.grad().defined()
                                       ? parameter.grad() + more
                                       : more.clone(torch::MemoryFormat::Contiguous);
      }
    }
  }

  void send_to_device(const NetworkState& state) {
    std::vector<torch::Tensor> tables;
    std::vector<torch::Tensor> others;
    for (const auto& [name, weight] : state.weights) {
      const bool is_table =
          architecture_.layers[0].patterns && name == architecture_.layers[0].weight_name();
      (is_table ? tables : others)
          .push_back(parameters_[name] = to_torch(weight, device_).requires_grad_());
    }
    adam_ = std::make_unique<torch::optim::Adam>(
        std::vector<torch::optim::OptimizerParamGroup>{others, tables});
    const OptimiserState& saved = state.optimiser;
    for (const auto& [name, parameter] : parameters_) {
      const bool fresh = saved.steps == 0;
      auto moments = std::make_unique<AdamParamState>();
      moments->step(saved.steps)
          .exp_avg(fresh ? torch::zeros_like(parameter)
                         : to_torch(saved.first_moments.at(name), device_))
          .exp_avg_sq(fresh ? torch::zeros_like(parameter)
                            : to_torch(saved.second_moments.at(name), device_));
      adam_->state()[parameter.unsafeGetTensorImpl()] = std::move(moments);
    }
  }

  void evaluate_chunk(std::span<const Board> boards, std::span<Evaluation> results) const {
    const std::vector<torch::Tensor> outputs = forward(boards).outputs;
    const auto head = [&](std::optional<int> layer, std::size_t width) {
      return layer ? from_torch(outputs[*layer]).values : std::vector<float>(boards.size() * width);
    };
    const std::vector<float> scores = head(architecture_.policy, column_count);
    const std::vector<float> values = head(architecture_.value, 1);
    for (std::size_t i = 0; i < boards.size(); ++i) {
      std::copy_n(&scores[i * column_count], column_count, results[i].scores.begin());
      results[i].value = values[i];
    }
  }

  [[nodiscard]] Pass forward(std::span<const Board> boards) const {
    const std::int64_t count = std::ssize(boards);
    const auto padded =
        static_cast<std::int64_t>(has_fixed_shapes_ ? std::bit_ceil(boards.size()) : count);
    Pass pass;
    for (const Layer& layer : architecture_.layers) {
      torch::Tensor out =
          layer.patterns
              ? pattern_sums(*layer.patterns, boards, padded, parameters_.at(layer.weight_name())) +
                    parameters_.at(layer.bias_name())
              : sums(layer, layer.source ? pass.outputs[*layer.source] : inputs(boards, padded));
      if (layer.skip) {
        out = out + pass.outputs[*layer.skip];
      }
      if (const std::int64_t index = std::ssize(pass.outputs);
          index == architecture_.value || index == architecture_.policy) {
        out = out.narrow(0, 0, count).to(torch::kFloat);
      }
      if (architecture_.value == std::ssize(pass.outputs)) {
        pass.value_sums = out;
      }
      if (layer.activation != Activation::none) {
        out = layer.activation == Activation::relu ? out.relu() : out.tanh();
      }
      pass.outputs.push_back(std::move(out));
    }
    return pass;
  }

  [[nodiscard]] torch::Tensor inputs(std::span<const Board> boards, std::int64_t padded) const {
    const std::int64_t width = architecture_.input_width();
    const torch::Tensor all = has_fixed_shapes_ ? torch::zeros({padded, width}, torch::kFloat)
                                                : torch::empty({padded, width}, torch::kFloat);
    encode(boards, architecture_.encoding, std::span(all.data_ptr<float>(), boards.size() * width));
    return all.to(device_);
  }

  [[nodiscard]] torch::Tensor sums(const Layer& layer, const torch::Tensor& in) const {
    const torch::Tensor& weight = parameters_.at(layer.weight_name());
    const torch::Tensor& bias = parameters_.at(layer.bias_name());

    if (layer.kind == LayerKind::dense) {
      return torch::linear(in.flatten(1).to(products_), weight.to(products_), bias.to(products_));
    }
    return torch::conv2d(in.reshape({-1, layer.inputs, row_count, column_count}).to(products_),
                         weight.to(products_), bias.to(products_),
                         /*stride=*/1, /*padding=*/layer.kernel / 2);
  }

  Architecture architecture_;
  torch::Device device_;
  torch::ScalarType products_;
  // Batches are padded to a power of two, since a card's libraries tune themselves to each shape.
  bool has_fixed_shapes_;
  std::size_t chunk_;

  std::map<std::string, torch::Tensor> parameters_;
  std::unique_ptr<torch::optim::Adam> adam_;
};

}  // namespace

std::unique_ptr<TrainableNetwork> make_torch_network(const Architecture& architecture,
                                                     const Tensors& weights, Device device) {
  return std::make_unique<TorchNetwork>(architecture, weights, device);
}

}  // namespace c4
