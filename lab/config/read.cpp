#include "lab/config/read.hpp"

#include <ranges>

#include "base/files.hpp"

namespace c4 {

const std::string& preset_text(const std::string& name) {
  if (!presets().contains(name)) {
    throw InputError("there is no config {:?}; the presets are: {}", name,
                     fmt::join(std::views::keys(presets()), ", "));
  }
  return presets().at(name);
}

ConfigSource read_config(const std::string& file_or_preset,
                         std::span<const std::string> overrides) {
  const fs::path path(file_or_preset);
  ConfigSource source{.name = path.stem().string()};
  std::error_code unreachable;
  const bool is_file = presets().contains(file_or_preset) ? fs::is_regular_file(path, unreachable)
                                                          : fs::exists(path, unreachable);
  source.is_preset = !is_file;
  source.settings = is_file
                        ? read_settings(read_file(path, 1U << 20U), shown(path))
                        : read_settings(preset_text(file_or_preset), "preset " + file_or_preset);
  for (const std::string& assignment : overrides) {
    append(source.overrides, read_override(assignment));
  }
  return source;
}

}  // namespace c4
