#include "nn/encoding.hpp"

#include <algorithm>

namespace c4 {

void encode(std::span<const Board> boards, Encoding encoding, std::span<float> inputs) {
  std::ranges::fill(inputs, 0.0F);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const std::size_t width = inputs.size() / boards.size();
    const std::span<float> part = inputs.subspan(i * width, width);
    for_each_active_input(boards[i], encoding, [&](int input) { part[input] = 1; });
    const std::span<float> turn = part.subspan(input_count(encoding) - 1);
    std::ranges::fill(turn.subspan(1), turn.front());
  }
}

}  // namespace c4
