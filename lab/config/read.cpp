#include "lab/config/read.hpp"

#include <ranges>

#include "base/files.hpp"
#include "lab/config/expand.hpp"

namespace c4 {
namespace {

void set_tuning_aside(std::vector<Setting>& settings, std::vector<Setting>& tuning) {
  std::vector<Setting> others;
  for (const Setting& setting : settings) {
    const bool is_tuning = (own_key(setting) + '.').starts_with("tune.");
    (is_tuning ? tuning : others).push_back(setting);
    if (is_tuning && !arm_of(setting).empty()) {
      others.push_back(
          {.key = "arms." + arm_of(setting), .where = setting.where});  // it may have no other key
    }
  }
  settings = std::move(others);
}

/// A file that `init` wrote is known by its first line, and has the preset's values until edited.
void mark_a_presets_own(std::vector<Setting>& settings, const std::string& text) {
  for (const auto& [name, preset] : presets()) {
    if (text.find(preset.substr(0, preset.find('\n'))) < text.find('\n')) {
      for (const Setting& own : read_settings(preset, name)) {
        for (Setting& setting : settings) {
          setting.is_in_a_preset |= setting.key == own.key && setting.values == own.values;
        }
      }
    }
  }
}

}  // namespace

bool is_resolved(std::span<const Setting> settings) {
  // Every resolved config lists these, and nobody would write them all.
  return std::ranges::all_of(
      std::array{"name", "backend", "budget.cpu", "network.hidden", "network.blocks",
                 "learner.adam.epsilon", "checkpoint.every"},
      [&](const char* key) { return contains(settings, key, &Setting::key); });
}

BoardSize board_of(const ConfigSource& source) {
  std::map<std::string, std::string> last{{"board", standard_board.sides()},
                                          {"connect", std::to_string(standard_board.connect)}};
  for (const auto* settings : {&source.settings, &source.overrides}) {
    for (const Setting& setting : *settings) {
      if (last.contains(setting.key)) {
        last[setting.key] = codecs::single(setting);
      }
    }
  }
  BoardSize board = parse_sides(last["board"]);
  board.connect = parse_connect(last["connect"]);
  return board;
}

const std::string& preset_text(const std::string& name) {
  if (!presets().contains(name)) {
    throw InputError("there is no config {:?}; the presets are: {}", name,
                     fmt::join(std::views::keys(presets()), ", "));
  }
  return presets().at(name);
}

ConfigSource given_config(std::vector<Setting> settings, std::span<const Setting> overrides) {
  ConfigSource source{.settings = std::move(settings),
                      .overrides = {overrides.begin(), overrides.end()}};
  set_tuning_aside(source.settings, source.tuning);
  set_tuning_aside(source.overrides, source.tuning);
  return source;
}

ConfigSource read_config(const std::string& file_or_preset, std::span<const Setting> overrides) {
  const fs::path path(file_or_preset);
  std::error_code unreachable;
  const bool is_file = presets().contains(file_or_preset) ? fs::is_regular_file(path, unreachable)
                                                          : fs::exists(path, unreachable);
  const std::string text = is_file ? read_file(path, 1U << 20U) : preset_text(file_or_preset);
  ConfigSource source = given_config(
      read_settings(text, is_file ? shown(path) : "preset " + file_or_preset), overrides);
  mark_a_presets_own(source.settings, text);
  source.name = path.stem();
  source.is_preset = !is_file;
  return source;
}

}  // namespace c4
