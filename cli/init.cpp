#include <ranges>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "lab/config/plan.hpp"
#include "lab/config/read.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

int write_preset(const Arguments& arguments) {
  const std::string& preset = arguments.text("PRESET");
  const std::string& text = preset_text(preset);
  const std::string file =
      arguments.output_file("--out", {".yaml", ".yml"}).value_or(preset + ".yaml");
  require_writable(file);
  if (fs::is_regular_file(file) && !fs::is_empty(file)) {
    throw InputError("{} exists already; name another file with --out", file);
  }
  write_file(file, text);
  // The closing note is a comment, so that what is printed is itself the config.
  arguments.print(
      {{"file", file}},
      fmt::format("{}\n# Written to {:?}. Edit it, and then run: c4lab {} {}\n", text, file,
                  run_kind_names.of(kind_of(read_settings(text, preset))), path_word(file)));
  return 0;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .help = "Write a commented config to edit",
          .examples = {"init quick --out mine.yaml"},
          .parameters = {{"PRESET",
                          fmt::format("One of: {}", fmt::join(std::views::keys(presets()), ", ")),
                          Takes::one},
                         {"--out", "The file (default: PRESET.yaml)", Takes::at_most_one, "FILE"}},
          .run = write_preset};
}

}  // namespace c4::cli
