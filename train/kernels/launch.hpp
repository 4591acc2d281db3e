#pragma once

#include <array>
#include <type_traits>

#include "train/devices/launcher.hpp"
#include "train/kernels/all.hpp"

namespace c4::kernels {

#define C4_NAME(Kernel) "c4_" #Kernel,
inline constexpr std::array entry_names{C4_FOR_EACH_KERNEL(C4_NAME)};
#undef C4_NAME

template <class Kernel>
void launch(const Launcher& launcher, const Kernel& kernel, std::int64_t threads) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
#define C4_IS(Other) std::is_same_v<Kernel, Other>,
  constexpr std::array is_it{C4_FOR_EACH_KERNEL(C4_IS)};
#undef C4_IS
  launcher.launch(std::ranges::find(is_it, true) - is_it.begin(), &kernel, threads);
}

/// Runs each kernel as a loop on the calling thread. This is what LibTorch's CPU device uses.
const Launcher& host_launcher();

}  // namespace c4::kernels
