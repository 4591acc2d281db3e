#include "base/installation.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "base/input_error.hpp"

namespace c4 {

fs::path own_folder() {
  Dl_info symbol{};
  link_map* file = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&file),
          RTLD_DL_LINKMAP);
  const bool is_program = *file->l_name == '\0';
  return (is_program ? fs::read_symlink("/proc/self/exe") : file->l_name).parent_path();
}

std::string board_builder() {
  for (const char* script :
       {"build-module", "source/scripts/prepare", "../share/c4lab/source/scripts/prepare"}) {
    if (const fs::path path = own_folder() / script; access(path.c_str(), R_OK) == 0) {
      return path;
    }
  }
  throw InputError(
      "this c4lab has only the board 7x6, and no sources to build another from. In a checkout, run "
      "the same command with scripts/c4lab");
}

std::string kept_with_the_build(const char* name, std::string (*make)()) {
  const fs::path file = own_folder() / "kept" / name;
  std::error_code unusable;
  if (fs::exists(file, unusable)) {
    return read_file(file, 64U << 20U);
  }
  std::string text = make();
  try {
    fs::create_directory(file.parent_path());
    write_file(file, text);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // In a folder that is read-only, each process makes it anew.
  }
  return text;
}

}  // namespace c4
