#include "nn/networks/networks.hpp"

namespace c4 {
namespace {

void add_pattern_trunk(Architecture& network, const NetworkShape& shape,
                       const ConfigParts& /*config*/) {
  const auto [groups, cells, width] = shape.patterns;
  if (width % pattern_width_step != 0) {
    throw InputError("the patterns' width, {}, is not a multiple of {}", width, pattern_width_step);
  }
  const Patterns patterns(choose_groups(groups, cells), network.encoding);
  network.layers.push_back({.name = "patterns",
                            .kind = LayerKind::patterns,
                            .inputs = patterns.row_total(),
                            .outputs = 2 * width,
                            .activation = Activation::relu,
                            .patterns = patterns});
  add_hidden_layers(network, shape.hidden);
}

}  // namespace

extern NetworkKind pattern_network() {
  using codecs::whole;
  const std::vector keys{
      option("network.patterns.groups", C4_FIELD(NetworkShape, patterns.groups),
             whole<int>(1, max_groups),
             "A pattern network's groups of cells, each with a table. A larger board has more by "
             "default: one for each level or slanted line, with mirror images sharing one.",
             fixed),
      option("network.patterns.cells", C4_FIELD(NetworkShape, patterns.cells), whole<int>(4, 8),
             "The cells of a group: a line and some of its neighbours.", fixed),
      option("network.patterns.width", C4_FIELD(NetworkShape, patterns.width),
             whole<int>(pattern_width_step, 1024),
             "The numbers in a table's row; a multiple of 16.", fixed),
  };
  return {.name = "patterns",
          .keys = {.own = keys,
                   .shared = {"network.hidden", "learner.table_boost"},
                   .defaults = {{"network.inputs", "threats"}, {"network.hidden", "32"}}},
          .add_trunk = add_pattern_trunk};
}

}  // namespace c4
