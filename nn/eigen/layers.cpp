// From layers to a program.

#include <numeric>
#include <utility>

#include "nn/eigen/operations.hpp"

namespace c4::eigen {
namespace {

std::vector<int> multiples(int count, int factor) {
  std::vector<int> all(count);
  for (int i = 0; i < count; ++i) {
    all[i] = i * factor;
  }
  return all;
}

/// A tensor has a channel's cells or taps together, and we a cell's or a tap's channels.
std::vector<int> channels_together(int channels, int places) {
  std::vector<int> order;
  for (int place = 0; place < places; ++place) {
    for (int channel = 0; channel < channels; ++channel) {
      order.push_back((channel * places) + place);
    }
  }
  return order;
}

bool is_narrow(const Layer& layer) { return layer.outputs <= most_narrow; }

/// What `gather` needs to give each cell's window. The board's inputs lie plane by plane.
std::vector<int> windows_of(const Layer& layer) {
  const int reach = layer.kernel / 2;
  const int planes = layer.source ? 1 : layer.inputs;
  const int stretch = layer.inputs / planes;
  std::vector<int> sizes{stretch};
  for (int cell = 0; cell < cell_count; ++cell) {
    for (int tap = 0; tap < layer.kernel * layer.kernel; ++tap) {
      const int row = (cell / column_count) + (tap / layer.kernel) - reach;
      const int column = (cell % column_count) + (tap % layer.kernel) - reach;
      const bool is_on = row >= 0 && row < row_count && column >= 0 && column < column_count;
      for (int plane = 0; plane < planes; ++plane) {
        sizes.push_back(is_on ? ((plane * cell_count) + (row * column_count) + column) * stretch
                              : -1);
      }
    }
  }
  return sizes;
}

class Builder {
 public:
  explicit Builder(const Architecture& architecture) : architecture_(architecture) {}

  Program build() && {
    Route& route = program_.playing;
    for (const Layer& layer : architecture_.layers) {
      Source out = add_sums(layer);
      if (layer.skip) {
        out = add_step({&addition, {out, outputs_[*layer.skip]}, layer.output_width()});
      }
      if (architecture_.value == std::ssize(outputs_)) {
        route.before_tanh = out.index;
      }
      outputs_.push_back(activated(out, layer));
    }
    if (architecture_.policy) {
      route.policy = outputs_[*architecture_.policy].index;
    }
    if (architecture_.value) {
      route.value = outputs_[*architecture_.value].index;
    }
    program_.learning = route;
    return std::move(program_);
  }

 private:
  Source add_step(Step step) {
    program_.playing.steps.push_back(std::move(step));
    return {.index = static_cast<int>(program_.playing.steps.size()) - 1};
  }

  Source add_array(Array array, std::vector<std::int64_t> shape) {
    program_.shapes[array.tensor] = std::move(shape);
    program_.arrays.push_back(std::move(array));
    return {.index = static_cast<int>(program_.arrays.size()) - 1, .is_array = true};
  }

  Source add_weight(const Layer& layer) {
    if (layer.patterns) {
      const int width = layer.outputs / 2;
      return add_array({layer.weight_name(), multiples(width, 1), multiples(layer.inputs, width)},
                       layer.weight_shape());
    }
    const int cells = layer.source ? architecture_.layers[*layer.source].cells() : 1;
    const int places = layer.kind == LayerKind::dense ? cells : layer.kernel * layer.kernel;
    Array array{layer.weight_name(), multiples(layer.outputs, layer.fan_in()),
                channels_together(layer.fan_in() / places, places)};
    if (is_narrow(layer)) {
      std::swap(array.rows, array.columns);
    }
    return add_array(std::move(array), layer.weight_shape());
  }

  Source add_sums(const Layer& layer) {
    const Source weight = add_weight(layer);
    const Source bias =
        add_array({layer.bias_name(), multiples(layer.outputs, 1)}, {layer.outputs});
    if (layer.patterns) {
      program_.patterns = layer.patterns;
      return add_step({&pattern_sums, {weight, bias}, layer.outputs});
    }
    const std::vector encoding{static_cast<int>(architecture_.encoding)};
    if (!layer.source && layer.kind == LayerKind::dense && layer.outputs >= least_input_layer) {
      return add_step({&input_layer, {weight, bias}, layer.outputs, encoding});
    }
    Source in = layer.source ? outputs_[*layer.source]
                             : add_step({&board_inputs, {}, layer.input_width(), encoding});
    if (layer.kernel == 3 && fills_registers(layer.inputs) && fills_registers(layer.outputs)) {
      return add_step({&convolution, {in, weight, bias}, layer.output_width()});
    }
    if (layer.kind == LayerKind::convolution && (layer.kernel > 1 || !layer.source)) {
      in = add_step({&gather, {in}, layer.fan_in() * cell_count, windows_of(layer)});
    }
    return add_step(
        {is_narrow(layer) ? &narrow_dense : &dense, {in, weight, bias}, layer.output_width()});
  }

  Source activated(Source sums, const Layer& layer) {
    if (layer.activation == Activation::tanh) {
      return add_step({&hyperbolic_tangent, {sums}, layer.output_width()});
    }
    program_.playing.steps[sums.index].has_relu = layer.activation == Activation::relu;
    return sums;
  }

  const Architecture& architecture_;
  Program program_;
  std::vector<Source> outputs_;  // of the layers
};

}  // namespace

Program program_of(const Architecture& architecture) { return Builder(architecture).build(); }

}  // namespace c4::eigen
