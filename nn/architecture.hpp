#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "nn/patterns.hpp"

namespace c4 {

enum class LayerKind : std::uint8_t { dense, convolution, patterns };
inline constexpr Names<LayerKind, 3> layer_kind_names{{"dense", "convolution", "patterns"}};

enum class Activation : std::uint8_t { none, relu, tanh };
inline constexpr Names<Activation, 3> activation_names{{"none", "relu", "tanh"}};

/// Computes activation(weight * source + bias + skip). A convolution keeps the board's size, with
/// zeros beyond the edge. A dense layer reads planes flattened as channel, row, column.
///
/// A pattern layer comes first. In place of the product it sums the rows of its weight that the
/// position picks, and beside that the rows that its mirror image picks. When the second player is
/// to move, each of the two sums has its halves swapped.
struct Layer {
  std::string name;
  LayerKind kind = LayerKind::dense;
  int inputs = 0;   ///< numbers if dense, channels for a convolution, rows for patterns
  int outputs = 0;  ///< channels for a convolution, else numbers
  int kernel = 1;   ///< the side of a convolution's window
  Activation activation = Activation::none;
  std::optional<int> source;  ///< an earlier layer; the first layer has none and reads the board
  std::optional<int> skip;    ///< an earlier layer whose output is added
  std::optional<Patterns> patterns;  ///< for a layer of that kind

  [[nodiscard]] int cells() const { return kind == LayerKind::convolution ? cell_count : 1; }
  [[nodiscard]] int input_width() const { return inputs * cells(); }
  [[nodiscard]] int output_width() const { return outputs * cells(); }
  [[nodiscard]] int fan_in() const { return inputs * kernel * kernel; }

  [[nodiscard]] std::string weight_name() const { return name + ".weight"; }
  [[nodiscard]] std::string bias_name() const { return name + ".bias"; }
  /// As in PyTorch: [outputs, inputs], [outputs, inputs, kernel, kernel], or for patterns
  /// [inputs, outputs / 2].
  [[nodiscard]] std::vector<std::int64_t> weight_shape() const;
  [[nodiscard]] std::int64_t weight_count() const {
    return std::int64_t{patterns ? outputs / 2 : outputs} * fan_in();
  }

  bool operator==(const Layer&) const = default;
};

/// The outputs that a learner needs.
struct Heads {
  bool policy = true;
  bool value = false;

  bool operator==(const Heads&) const = default;
};

/// A tensor whose name begins so is no parameter, but a normalisation layer's mean or the like.
/// Neither the optimiser nor evolution changes it.
inline constexpr std::string_view buffer_prefix = "buffer:";
inline bool is_buffer(std::string_view name) { return name.starts_with(buffer_prefix); }

/// A network that is an ONNX graph, and no list of layers: a user's own, or another program's.
struct GraphNetwork {
  std::string onnx;  ///< in base 64, from `board` and the weights to `scores`, `value` or both
  std::map<std::string, std::vector<std::int64_t>> shapes;  ///< of the weights that it takes
  Heads heads;

  bool operator==(const GraphNetwork&) const = default;
};

/// A network without its weights. Back ends implement layers, and know nothing of network kinds.
struct Architecture {
  Encoding encoding = Encoding::plain;
  std::vector<Layer> layers;
  std::optional<int> policy;  ///< the layer that gives a score for each column
  std::optional<int> value;   ///< the layer that gives the position's value

  std::optional<GraphNetwork> graph;  ///< in place of all the above

  [[nodiscard]] Heads heads() const {
    return graph ? graph->heads : Heads{.policy = policy.has_value(), .value = value.has_value()};
  }

  [[nodiscard]] bool has_patterns() const { return !layers.empty() && layers.front().patterns; }

  [[nodiscard]] bool has_convolutions() const {
    return !layers.empty() && layers.front().kind == LayerKind::convolution;
  }

  /// Whether its layers are those of a user's module.
  [[nodiscard]] bool is_a_users() const { return graph || has_top_row_first(encoding); }

  /// Not counting buffers.
  [[nodiscard]] std::int64_t parameter_count() const;

  /// The layers that are no head.
  [[nodiscard]] int trunk_size() const {
    return static_cast<int>(layers.size()) - (policy ? 1 : 0) - (value ? 1 : 0);
  }

  /// The floats that encode() writes for a position.
  [[nodiscard]] int input_width() const {
    return graph || has_patterns() ? input_count(encoding) : layers.front().input_width();
  }

  /// The inputs and all layers' outputs.
  [[nodiscard]] std::size_t floats_per_position() const;

  /// The floats that a position needs in the kernels, whose pattern layer reads the board itself.
  [[nodiscard]] std::int64_t stacked_floats_per_position() const {
    return static_cast<std::int64_t>(floats_per_position()) - (has_patterns() ? input_width() : 0);
  }

  /// How many positions to process at once so that all layers' outputs fit in so many floats.
  [[nodiscard]] std::size_t positions_within(std::size_t floats) const;

  bool operator==(const Architecture&) const = default;
};

inline constexpr int max_layer_outputs = 8192;
inline constexpr std::int64_t max_parameters = 100'000'000;

/// Throws InputError unless the layers fit together and stay within the limits.
void validate(const Architecture& architecture);

}  // namespace c4
