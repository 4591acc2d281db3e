#include "train/torch/round_networks.hpp"

#include <map>

#include <torch/csrc/autograd/autograd.h>
#include <torch/utils.h>

namespace c4 {
namespace {

using kernels::lane_count;

int padded(int count) { return (count + lane_count - 1) / lane_count * lane_count; }

kernels::Matrix matrix_of_weight(const Architecture& architecture, const Layer& layer) {
  const auto height = static_cast<int>(layer.weight_shape().front());
  const auto width = static_cast<int>(layer.weight_count() / height);
  const bool is_dense = layer.kind == LayerKind::dense;
  const bool reads_planes =
      layer.source && architecture.layers[*layer.source].kind == LayerKind::convolution;
  return {.height = height,
          .width = width,
          .padded_height = is_dense ? padded(height) : height,
          .padded_width = is_dense && !reads_planes ? padded(width) : width};
}

kernels::Matrix matrix_of_bias(const Layer& layer) {
  return {.height = 1,
          .width = layer.outputs,
          .padded_height = 1,
          .padded_width = layer.kind == LayerKind::dense ? padded(layer.outputs) : layer.outputs};
}

/// From [row, position, inputs] and [row, outputs, inputs], with a product for each slice of a row.
torch::Tensor product(const torch::Tensor& in, const torch::Tensor& weights, int slices) {
  if (slices == 1) {
    return torch::bmm(in, weights.transpose(1, 2));
  }
  const torch::Tensor copies = weights.unsqueeze(1).expand({-1, slices, -1, -1}).flatten(0, 1);
  return product(in.reshape({copies.size(0), -1, in.size(2)}), copies, 1)
      .view({in.size(0), in.size(1), -1});
}

}  // namespace

RoundNetworks::RoundNetworks(const Architecture& architecture, const Card& card)
    : architecture_(architecture), card_(card) {
  std::map<std::string, std::size_t> by_name;
  for (const Layer& layer : architecture.layers) {
    by_name[layer.weight_name()] = parameters_.size();
    parameters_.push_back({.matrix = matrix_of_weight(architecture, layer)});
    by_name[layer.bias_name()] = parameters_.size();
    parameters_.push_back({.matrix = matrix_of_bias(layer)});
  }
  std::int64_t start = 0;
  for (const auto& [name, index] : by_name) {
    parameters_[index].matrix.start = start;
    start += parameters_[index].matrix.size();
  }
  if (const std::optional<Patterns>& patterns = architecture.layers[0].patterns) {
    pattern_terms_ = card_.sent(patterns->terms());
  }
}

void RoundNetworks::seat(const Entrant* entrants, std::int64_t rows) {
  entrants_ = entrants;
  rows_ = rows;
  for (Parameter& parameter : parameters_) {
    const kernels::Matrix& matrix = parameter.matrix;
    parameter.gradients.reset();
    parameter.copies =
        torch::empty({rows, matrix.padded_height, matrix.padded_width},
                     is_table(parameter) ? card_.of(torch::kFloat) : card_.products());
    card_.run(kernels::CopyWeights{entrants, matrix, numbers_of(parameter.copies)},
              parameter.copies.numel());
    parameter.copies.requires_grad_();
  }
}

kernels::PatternPass RoundNetworks::pattern_pass(const Positions& positions,
                                                 const torch::Tensor& tables,
                                                 const torch::Tensor& sums) const {
  PatternIndex index = architecture_.layers[0].patterns->index();
  index.terms = pattern_terms_.data();
  return {.positions = positions.data(),
          .positions_in_a_row = sums.size(1),
          .index = index,
          .width = parameters_[0].matrix.width,
          .tables = tables.data_ptr<float>(),
          .table_size = parameters_[0].matrix.size(),
          .sums = numbers_of(sums)};
}

torch::Tensor RoundNetworks::inputs(const Positions& positions, std::int64_t count) const {
  const Layer& first = architecture_.layers[0];
  const int width = first.patterns ? first.outputs : padded(architecture_.input_width());
  torch::Tensor values = torch::empty({rows_, count, width}, card_.products());
  if (first.patterns) {
    card_.run(kernels::SumPatterns{pattern_pass(positions, weight(0), values)}, values.numel() / 2);
  } else {
    card_.run(kernels::Encode{positions.data(), architecture_.encoding, architecture_.input_width(),
                              width / lane_count, numbers_of(values)},
              values.numel() / lane_count);
  }
  return values;
}

/// Takes planes as [position, row and channel, board row, column], or else [row, position, inputs].
torch::Tensor RoundNetworks::dense(std::size_t layer, const torch::Tensor& in, int slices) const {
  const bool has_relu = architecture_.layers[layer].activation == Activation::relu;
  torch::Tensor out = in.dim() == 4 ? in.reshape({in.size(0), rows_, -1}).transpose(0, 1) : in;
  if (!architecture_.layers[layer].patterns) {
    out = product(out, weight(layer), slices);
  }
  if (out.requires_grad()) {
    out = out + bias(layer);
    return has_relu ? out.relu_() : out;
  }
  const auto groups = static_cast<int>(out.size(2) / lane_count);
  card_.run(kernels::Activate{numbers_of(out), numbers_of(bias(layer)), groups,
                              out.size(1) * groups, has_relu},
            out.numel() / lane_count);
  return out;
}

/// Each row is a group of channels.
torch::Tensor RoundNetworks::convolution(std::size_t layer, const torch::Tensor& in,
                                         const torch::Tensor& skip) const {
  const Layer& shape = architecture_.layers[layer];
  const torch::Tensor planes = in.dim() == 4
                                   ? in
                                   : in.narrow(2, 0, shape.input_width())
                                         .transpose(0, 1)
                                         .reshape({in.size(1), -1, row_count, column_count})
                                         .contiguous(torch::MemoryFormat::ChannelsLast);
  // A library may multiply one group's numbers by zero into another's sums. So that a diverged
  // member harms no other, all that goes in is finite, on the way back too.
  const auto finite = [is_alone = rows_ == 1](const torch::Tensor& numbers) {
    return is_alone ? numbers : numbers.nan_to_num();
  };
  const torch::Tensor out = torch::conv2d(
      finite(planes), finite(weight(layer)).view({-1, shape.inputs, shape.kernel, shape.kernel}),
      finite(bias(layer)).flatten(),
      /*stride=*/1, /*padding=*/shape.kernel / 2, /*dilation=*/1, /*groups=*/rows_);
  if (out.requires_grad()) {
    static_cast<void>(out.register_hook(finite));
  }
  return (skip.defined() ? out + skip : out).relu_();
}

torch::Tensor RoundNetworks::forward(const torch::Tensor& inputs, int slices) const {
  const std::vector<Layer>& layers = architecture_.layers;
  std::vector<torch::Tensor> outputs(layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const torch::Tensor& in = layer.source ? outputs[*layer.source] : inputs;
    outputs[i] = layer.kind == LayerKind::convolution
                     ? convolution(i, in, layer.skip ? outputs[*layer.skip] : torch::Tensor())
                     : dense(i, in, slices);
    // No layer that build_architecture() makes reads further back, so the memory can go.
    if (constexpr std::size_t reach = 2; i >= reach) {
      outputs[i - reach].reset();
    }
  }
  return outputs.back();
}

torch::Tensor RoundNetworks::sums(const Positions& positions, std::int64_t count) const {
  const torch::NoGradGuard no_gradients;
  return forward(inputs(positions, count), /*slices=*/1);
}

void RoundNetworks::add_gradients(
    const Positions& positions, std::int64_t count, int slices,
    const std::function<torch::Tensor(const torch::Tensor&)>& errors_of) {
  // LibTorch follows the errors as far as a pattern layer's sums, and a kernel from there.
  const torch::Tensor first = inputs(positions, count);
  std::vector<torch::Tensor> leaves;
  leaves.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) {
    leaves.push_back(is_table(parameter) ? first.requires_grad_() : parameter.copies);
  }
  const torch::Tensor out = forward(first, slices);
  const std::vector<torch::Tensor> found = torch::autograd::grad({out}, leaves, {errors_of(out)});
  for (std::size_t i = 0; i < found.size(); ++i) {
    torch::Tensor& so_far = parameters_[i].gradients;
    const torch::Tensor more = found[i].contiguous();
    if (is_table(parameters_[i])) {
      so_far = so_far.defined() ? so_far : torch::zeros_like(weight(0));
      card_.run(kernels::SpreadErrors{pattern_pass(positions, so_far, more)}, more.numel() / 2);
    } else {
      so_far = so_far.defined() ? so_far.to(torch::kFloat) + more : more;
    }
  }
}

void RoundNetworks::take_step(const torch::Tensor& lesson_sizes) {
  const auto factors = card_.room_for<kernels::AdamFactors>(rows_);
  card_.run(kernels::BeginStep{entrants_, lesson_sizes.data_ptr<double>(), factors.data()}, rows_);
  for (const Parameter& parameter : parameters_) {
    card_.run(kernels::TakeStep{.entrants = entrants_,
                                .factors = factors.data(),
                                .matrix = parameter.matrix,
                                .weight_count = architecture_.parameter_count(),
                                .gradients = numbers_of(parameter.gradients),
                                .is_table = is_table(parameter)},
              rows_ * parameter.matrix.size());
  }
}

}  // namespace c4
