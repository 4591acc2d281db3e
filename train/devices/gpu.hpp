#pragma once

#include <string>

namespace c4 {

struct Gpu {
  std::string name;
  bool is_integrated = false;  ///< part of the processor
  bool has_bfloat16 = true;    ///< in its matrix units
};

}  // namespace c4
