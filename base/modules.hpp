#pragma once

#include <stdexcept>
#include <string_view>

#include <dlfcn.h>
#include <fmt/format.h>

namespace c4 {

inline constexpr std::string_view for_another_torch =
    ". c4lab must be built against the PyTorch that it runs with; see docs/python.md";

/// Loads libc4lab_NAME.so and returns its function c4lab_NAME_module. Large libraries live behind
/// such modules, so that commands which do not need them start at once.
template <class Entry>
Entry* load_module(std::string_view name, std::string_view remedy = "", int scope = RTLD_GLOBAL) {
  void* module = dlopen(fmt::format("libc4lab_{}.so", name).c_str(), RTLD_LAZY | scope);
  void* entry =
      module != nullptr ? dlsym(module, fmt::format("c4lab_{}_module", name).c_str()) : nullptr;
  if (entry == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot load c4lab's {} module: {}{}", name, dlerror(), remedy));
  }
  return reinterpret_cast<Entry*>(entry);
}

}  // namespace c4
