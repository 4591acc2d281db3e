#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace c4 {

struct Gpu {
  std::string name;
  bool is_integrated = false;  ///< part of the processor
  bool has_bfloat16 = true;    ///< in its matrix units
};

/// Runs the kernels of train/kernels/ on some device, in order with LibTorch's own work there.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// `arguments` is the struct of the kernel with this number. It need not outlive the call.
  virtual void launch(std::size_t kernel, const void* arguments, std::int64_t threads) const = 0;
};

}  // namespace c4
