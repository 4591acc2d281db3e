#include "base/modules.hpp"

#include <array>
#include <filesystem>
#include <stdexcept>
#include <string>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installation.hpp"

namespace c4 {
namespace {

#ifdef C4LAB_COLUMNS
constexpr bool is_a_board_build = true;
#else
constexpr bool is_a_board_build = false;
#endif

/// The launcher leaves this script in its build folder. An installed c4lab has it only for
/// the boards that it has built.
void build_module(std::string name) {
  std::string script = own_folder() / "build-module";
  if (access(script.c_str(), X_OK) != 0) {
    return;
  }
  const std::array<char*, 3> arguments{script.data(), name.data(), nullptr};
  pid_t child = 0;
  int status = posix_spawn(&child, script.c_str(), nullptr, nullptr, arguments.data(), environ);
  while (child != 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) {
    throw std::runtime_error(fmt::format("the {} module could not be set up", name));
  }
}

void* entry_in(const std::filesystem::path& folder, std::string_view name, int scope) {
  // By its name alone, one board's module would be taken for another's that is loaded already.
  const std::string file = (folder.empty() && is_a_board_build ? own_folder() : folder) /
                           fmt::format("libc4lab_{}.so", name);
  void* module = dlopen(file.c_str(), RTLD_LAZY | scope);
  if (module == nullptr) {
    build_module(std::string(name));
    module = dlopen(file.c_str(), RTLD_LAZY | scope);
  }
  void* entry =
      module != nullptr ? dlsym(module, fmt::format("c4lab_{}_module", name).c_str()) : nullptr;
  if (entry == nullptr) {
    throw std::runtime_error(fmt::format("cannot load c4lab's {} module: {}", name, dlerror()));
  }
  return entry;
}

}  // namespace

void* module_entry(std::string_view name, int scope) { return entry_in("", name, scope); }

void* libtorch_module_entry(std::string_view name) {
  const auto& prepare = installation().prepare_libtorch;
  return entry_in(prepare ? prepare() : "", name, RTLD_GLOBAL);
}

}  // namespace c4
