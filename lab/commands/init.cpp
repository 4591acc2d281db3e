#include <ranges>

#include "lab/commands/command.hpp"
#include "lab/config/plan.hpp"

namespace c4 {
namespace {

struct InitRequest {
  std::string preset;
  std::optional<fs::path> out;
};

Reply init(const InitRequest& request, const Context& context) {
  const std::string& text = preset_text(request.preset);
  const std::string file = request.out.value_or(request.preset + ".yaml");
  require_writable(file);
  if (fs::is_regular_file(file) && !fs::is_empty(file)) {
    throw InputError("{} exists already; name another file with {}", file,
                     context.argument("--out"));
  }
  write_file(file, text);
  const RunKind kind = kind_of(read_settings(text, request.preset));
  // The closing note is a comment, so that what is printed is itself the config.
  return {{{"file", file}},
          fmt::format("{}\n# Written to {:?}. Edit it, and then run: {}\n", text, file,
                      context.call(run_kind_names.of(kind), file))};
}

}  // namespace

extern Command init_command() {
  const auto request = std::make_shared<InitRequest>();
  return {.name = "init",
          .help = "Write a commented config to edit",
          .examples = {"init quick --out mine.yaml"},
          .parameters = {parameter("PRESET", request->preset,
                                   fmt::format("One of: {}",
                                               fmt::join(std::views::keys(presets()), ", "))),
                         parameter("--out", request->out, "The file (default: PRESET.yaml)",
                                   output_file({".yaml", ".yml"}), "FILE")},
          .run = [=](Context& context) { return init(*request, context); },
          .boards = BoardScope::none};
}

}  // namespace c4
