#pragma once

#include <string_view>

#include <dlfcn.h>

namespace c4 {

void* module_entry(std::string_view name, int scope);
void* libtorch_module_entry(std::string_view name);

/// Loads libc4lab_NAME.so and returns its function c4lab_NAME_module. Large libraries live behind
/// such modules, so that commands which do not need them start at once. In a checkout, a module is
/// installed and built when it is first needed.
template <class Entry>
Entry* load_module(std::string_view name, int scope = RTLD_GLOBAL) {
  return reinterpret_cast<Entry*>(module_entry(name, scope));
}

/// Loads a module that uses LibTorch, which in Python is that of the user's PyTorch.
template <class Entry>
Entry* load_libtorch_module(std::string_view name) {
  return reinterpret_cast<Entry*>(libtorch_module_entry(name));
}

}  // namespace c4
