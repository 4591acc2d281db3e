#include "train/kernels/driver.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

#include <dlfcn.h>
#include <fmt/format.h>

#include "train/kernels/launch.hpp"

namespace c4::kernels {
namespace {

template <class Function>
Function* symbol(void* library, const char* name) {
  void* found = dlsym(library, name);
  if (found == nullptr) {
    throw std::runtime_error(fmt::format("the card's driver has no {}", name));
  }
  return reinterpret_cast<Function*>(found);
}

}  // namespace

/// The vendor's function of these arguments, made to throw if it fails. To us, handles are pointers
/// and enums are ints.
template <class... Arguments>
auto Driver::function(const char* of_cuda, const char* of_hip) const {
  const char* name = is_hip_ ? of_hip : of_cuda;
  return [driver = *this, name, call = symbol<int(Arguments...)>(library_, name)](
             Arguments... arguments) { driver.require(call(arguments...), name); };
}

void Driver::require(int status, std::string_view what) const {
  if (status == 0) {
    return;
  }
  const char* words = nullptr;
  if (is_hip_) {
    words = symbol<const char*(int)>(library_, "hipGetErrorString")(status);
  } else {
    symbol<int(int, const char**)>(library_, "cuGetErrorString")(status, &words);
  }
  throw std::runtime_error(
      fmt::format("{} failed: {}", what, words != nullptr ? words : "unknown error"));
}

Driver::Driver(std::string_view platform, void* library)
    : is_hip_(platform == "rocm"), library_(library) {
  function<unsigned>("cuInit", "hipInit")(0);
}

int Driver::device(int gpu) const {
  int handle = 0;
  function<int*, int>("cuDeviceGet", "hipDeviceGet")(&handle, gpu);
  return handle;
}

/// CDNA chips have them, and RDNA from its third generation on.
bool Driver::amd_chip_has_matrix_units(int gpu) const {
  // Where this struct keeps the chip's name differs between versions of ROCm.
  alignas(std::max_align_t) std::array<char, 8192> properties{};
  function<void*, int>(nullptr, "hipGetDeviceProperties")(properties.data(), gpu);
  const std::string_view bytes(properties.data(), properties.size());
  return std::ranges::any_of(
      std::array{"gfx908", "gfx90a", "gfx94", "gfx95", "gfx11", "gfx12"},
      [&](const char* family) { return bytes.find(family) != std::string_view::npos; });
}

Gpu Driver::describe(int gpu) const {
  constexpr int hip_integrated = 16;
  constexpr int cuda_integrated = 18;
  constexpr int cuda_generation = 75;
  constexpr int first_with_bfloat16 = 8;
  const auto attribute = [&](int which) {
    int value = 0;
    function<int*, int, int>("cuDeviceGetAttribute", "hipDeviceGetAttribute")(&value, which,
                                                                              device(gpu));
    return value;
  };
  std::array<char, 256> name{};
  function<char*, int, int>("cuDeviceGetName", "hipDeviceGetName")(name.data(), name.size() - 1,
                                                                   device(gpu));
  return {.name = name.data(),
          .is_integrated = attribute(is_hip_ ? hip_integrated : cuda_integrated) != 0,
          .has_bfloat16 = is_hip_ ? amd_chip_has_matrix_units(gpu)
                                  : attribute(cuda_generation) >= first_with_bfloat16};
}

class Driver::Loaded final : public Launcher {
 public:
  Loaded(const Driver& driver, int gpu, std::string_view image)
      : image_(image),
        choose_card_(chooser(driver, gpu)),
        start_(driver.function<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                               unsigned, void*, void**, void**>("cuLaunchKernel",
                                                                "hipModuleLaunchKernel")) {
    choose_card_();
    void* module = nullptr;
    driver.function<void**, const void*>("cuModuleLoadData", "hipModuleLoadData")(&module,
                                                                                  image_.c_str());
    const auto find =
        driver.function<void**, void*, const char*>("cuModuleGetFunction", "hipModuleGetFunction");
    for (std::size_t kernel = 0; kernel < entries_.size(); ++kernel) {
      find(&entries_[kernel], module, entry_names[kernel]);
    }
  }

  void launch(std::size_t kernel, const void* arguments, std::int64_t threads) const override {
    std::array<void*, 2> parameters{const_cast<void*>(arguments), &threads};
    const auto blocks =
        static_cast<unsigned>((threads + threads_in_a_block - 1) / threads_in_a_block);
    choose_card_();
    start_(entries_.at(kernel), blocks, 1, 1, threads_in_a_block, 1, 1, /*shared bytes*/ 0,
           /*stream*/ nullptr, parameters.data(), nullptr);
  }

 private:
  /// Each thread has its own current card, and any thread may launch.
  static std::function<void()> chooser(const Driver& driver, int gpu) {
    if (driver.is_hip_) {
      return std::bind_front(driver.function<int>(nullptr, "hipSetDevice"), gpu);
    }
    void* context = nullptr;
    driver.function<void**, int>("cuDevicePrimaryCtxRetain", nullptr)(&context, driver.device(gpu));
    return std::bind_front(driver.function<void*>("cuCtxSetCurrent", nullptr), context);
  }

  std::string image_;  // with the zero that ends PTX; a driver may read it later
  std::function<void()> choose_card_;
  std::function<void(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                     void*, void**, void**)>
      start_;
  std::array<void*, entry_names.size()> entries_{};
};

std::unique_ptr<Launcher> Driver::load(int gpu, std::string_view image) const {
  return std::make_unique<Loaded>(*this, gpu, image);
}

}  // namespace c4::kernels
