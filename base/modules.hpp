#pragma once

#include <string_view>

#include <dlfcn.h>

namespace c4 {

inline constexpr std::string_view for_another_torch =
    ". c4lab must be built against the PyTorch that it runs with; see docs/python.md";

void* module_entry(std::string_view name, std::string_view remedy, int scope);

/// Loads libc4lab_NAME.so and returns its function c4lab_NAME_module. Large libraries live behind
/// such modules, so that commands which do not need them start at once. In a checkout, a module is
/// installed and built when it is first needed.
template <class Entry>
Entry* load_module(std::string_view name, std::string_view remedy = "", int scope = RTLD_GLOBAL) {
  return reinterpret_cast<Entry*>(module_entry(name, remedy, scope));
}

}  // namespace c4
