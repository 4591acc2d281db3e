#include "nn/architecture.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

constexpr std::size_t max_layers = 256;

bool has_sane_size(const Layer& layer) {
  if (layer.kind == LayerKind::patterns) {
    return layer.patterns && layer.inputs == layer.patterns->row_total() && layer.kernel == 1 &&
           layer.outputs >= 1 && layer.outputs <= max_layer_outputs &&
           layer.outputs % (2 * pattern_width_step) == 0;
  }
  const int widest_kernel = layer.kind == LayerKind::dense ? 1 : 7;
  return layer.outputs >= 1 && layer.outputs <= max_layer_outputs && layer.inputs >= 1 &&
         layer.inputs <= max_layer_outputs * cell_count && layer.kernel % 2 == 1 &&
         layer.kernel <= widest_kernel;
}

/// The layer with this index among the first `count`, or null.
const Layer* find_layer(const Architecture& architecture, std::optional<int> index,
                        std::size_t count) {
  return index && *index >= 0 && std::cmp_less(*index, count) ? &architecture.layers[*index]
                                                              : nullptr;
}

bool fits_earlier_layers(const Architecture& architecture, std::size_t index) {
  const Layer& layer = architecture.layers[index];
  const bool dense = layer.kind == LayerKind::dense;
  if (!dense && has_top_row_first(architecture.encoding)) {
    return false;
  }
  if (layer.patterns) {
    return index == 0 && !layer.source && !layer.skip;
  }
  if (index == 0) {
    const Encoding encoding = architecture.encoding;
    return !layer.source && !layer.skip &&
           layer.inputs == (dense ? input_count(encoding) : plane_count(encoding) + 1);
  }
  const Layer* source = find_layer(architecture, layer.source, index);
  const Layer* skip = find_layer(architecture, layer.skip, index);
  return source != nullptr && source->output_width() == layer.input_width() &&
         (dense || source->kind == layer.kind) &&
         (!layer.skip ||
          (skip != nullptr && skip->kind == layer.kind && skip->outputs == layer.outputs));
}

bool is_absent_or_fits(const Architecture& architecture, std::optional<int> head, int outputs) {
  const Layer* layer = find_layer(architecture, head, architecture.layers.size());
  return !head ||
         (layer != nullptr && layer->kind == LayerKind::dense && layer->outputs == outputs);
}

}  // namespace

std::vector<std::int64_t> Layer::weight_shape() const {
  if (kind == LayerKind::patterns) {
    return {inputs, outputs / 2};
  }
  if (kind == LayerKind::dense) {
    return {outputs, inputs};
  }
  return {outputs, inputs, kernel, kernel};
}

std::int64_t Architecture::parameter_count() const {
  std::int64_t count = 0;
  if (graph) {
    for (const auto& [name, shape] : graph->shapes) {
      count += is_buffer(name) ? 0
                               : std::accumulate(shape.begin(), shape.end(), std::int64_t{1},
                                                 std::multiplies());
    }
  }
  for (const Layer& layer : layers) {
    count += layer.weight_count() + layer.outputs;
  }
  return count;
}

std::size_t Architecture::floats_per_position() const {
  std::size_t width = input_width();
  for (const Layer& layer : layers) {
    width += layer.output_width();
  }
  return width;
}

std::size_t Architecture::positions_within(std::size_t floats) const {
  return std::max<std::size_t>(1, floats / floats_per_position());
}

void validate(const Architecture& architecture) {
  if (architecture.layers.size() > max_layers) {
    throw InputError("the network has more than the limit of {} layers", max_layers);
  }
  std::set<std::string> names;
  for (std::size_t i = 0; i < architecture.layers.size(); ++i) {
    const Layer& layer = architecture.layers[i];
    if (!names.insert(layer.name).second || !has_sane_size(layer) ||
        !fits_earlier_layers(architecture, i)) {
      throw InputError("layer {} does not fit the rest of the network", quote(layer.name));
    }
  }
  if (architecture.heads() == Heads{.policy = false} ||
      !is_absent_or_fits(architecture, architecture.policy, column_count) ||
      !is_absent_or_fits(architecture, architecture.value, 1)) {
    throw InputError("the network needs a policy head of {} outputs, a value head of 1, or both",
                     column_count);
  }
  if (architecture.parameter_count() > max_parameters) {
    throw InputError("the network has {} weights; the limit is {}",
                     with_commas(architecture.parameter_count()), with_commas(max_parameters));
  }
}

}  // namespace c4
