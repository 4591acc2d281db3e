#pragma once

#include <memory>
#include <string_view>

#include "train/devices/launcher.hpp"

namespace c4::kernels {

/// NVIDIA's driver or AMD's runtime. Their functions are looked up by name, so that building needs
/// no SDK. A call that fails throws std::runtime_error with the vendor's words.
class Driver {
 public:
  /// `platform` is `cuda` or `rocm`, and `library` a handle for dlsym.
  Driver(std::string_view platform, void* library);

  [[nodiscard]] Gpu describe(int gpu) const;

  /// Loads card.cu, as compiled for this platform, onto a card. It stays there for good. Kernels go
  /// to the default stream, which is LibTorch's too.
  [[nodiscard]] std::unique_ptr<Launcher> load(int gpu, std::string_view image) const;

 private:
  class Loaded;

  template <class... Arguments>
  auto function(const char* of_cuda, const char* of_hip) const;
  void require(int status, std::string_view what) const;
  [[nodiscard]] int device(int gpu) const;
  [[nodiscard]] bool amd_chip_has_matrix_units(int gpu) const;

  bool is_hip_;
  void* library_;
};

}  // namespace c4::kernels
