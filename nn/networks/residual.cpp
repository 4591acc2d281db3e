#include "nn/networks/networks.hpp"

namespace c4 {
namespace {

/// No batch normalisation: a position's outputs must not depend on the others in its batch.
void add_residual_trunk(Architecture& network, const NetworkShape& shape,
                        const ConfigParts& /*config*/) {
  const auto convolve = [&](std::string name, int channels, int kernel, std::optional<int> skip) {
    return add_layer(network, {.name = std::move(name),
                               .kind = LayerKind::convolution,
                               .outputs = channels,
                               .kernel = kernel,
                               .activation = Activation::relu,
                               .skip = skip});
  };
  constexpr int head_channels = 8;
  int last = convolve("stem", shape.channels, 3, {});
  for (int block = 1; block <= shape.blocks; ++block) {
    convolve(fmt::format("block{}.first", block), shape.channels, 3, {});
    last = convolve(fmt::format("block{}.second", block), shape.channels, 3, last);
  }
  convolve("reduce", head_channels, 1, {});
}

}  // namespace

extern NetworkKind residual_network() {
  using codecs::whole;
  const std::vector keys{
      option("network.blocks", C4_FIELD(NetworkShape, blocks), whole<int>(0, 100),
             "A residual network's blocks, each of two convolutions.", fixed),
      option("network.channels", C4_FIELD(NetworkShape, channels), whole<int>(1, 1024),
             "A residual network's width.", fixed, AlsoCalled{{"filters"}}),
  };
  return {.name = "residual", .keys = {.own = keys}, .add_trunk = add_residual_trunk};
}

}  // namespace c4
