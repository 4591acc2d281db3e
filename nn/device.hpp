#pragma once

#include <cstdint>
#include <optional>

#include "base/names.hpp"

namespace c4 {

/// Of a network's products. Its weights, their moments and its files are float32 in any case.
enum class Precision : std::uint8_t { automatic, float32, bfloat16, int16 };
inline constexpr Names<Precision, 4> precision_names{{"auto", "float32", "bfloat16", "int16"}};

/// The CPU, or a GPU by LibTorch's index, and how it multiplies.
struct Device {
  std::optional<int> gpu;
  Precision precision = Precision::float32;

  auto operator<=>(const Device&) const = default;
};

}  // namespace c4
