#include "arena/players/outside/outside_player.hpp"
#include "arena/players/players.hpp"
#include "base/modules.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/page_players.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "nn/onnx/module.hpp"
#include "web/page.hpp"

namespace c4::cli {
namespace {

const std::string& only_player(const Arguments& arguments) {
  if (arguments.all("PLAYER").size() > 1 || arguments.has("--name")) {
    throw InputError("only a page (.html) takes several players or --name");
  }
  return arguments.text("PLAYER");
}

std::string kaggle_agent(const std::string& name) {
  const PlayerSpec spec = parse_player(name);
  if (!spec.model || spec.blunder > 0) {
    throw InputError("player {:?}: an agent is a model, with no option but search", name);
  }
  return onnx_module().write_agent(*spec.model, spec.level);
}

std::string encoded(const Arguments& arguments, const fs::path& file) {
  const std::string kind = lower_case(file.extension().string());
  if (kind == ".html" || kind == ".htm") {
    const auto players = page_players(arguments.all("PLAYER"), arguments.all("--name"));
    return load_module<decltype(c4lab_page_module)>("page")()->write(players);
  }
  if (kind == ".onnx") {
    return onnx_module().encode(*parse_model(only_player(arguments)));
  }
  if (kind == ".py") {
    return kaggle_agent(only_player(arguments));
  }
  if (kind == ".safetensors") {
    return encode_model(*parse_model(only_player(arguments)));
  }
  throw InputError("--out: {} does not end in .html, .py, .onnx or .safetensors",
                   quote(file.string()));
}

/// What is exported has no way to forfeit.
void refuse_nan(const std::string& name) {
  if (const PlayerSpec spec = find_player(name); spec.model) {
    const std::unique_ptr<Player> player = make_model_player(*spec.model);
    if (contains(moves_of(*player, sample_boards()), forfeit)) {
      throw InputError("player {:?}: {}", name, player->faults().example);
    }
  }
}

int export_players(const Arguments& arguments) {
  if (!arguments.has("PLAYER")) {
    throw InputError("name a player to export, as in: export best --out play.html");
  }
  const fs::path file = arguments.text("--out");
  require_writable(file);
  refuse_a_runs_own(file);
  std::ranges::for_each(arguments.all("PLAYER"), refuse_nan);
  const std::string bytes = encoded(arguments, file);
  write_file(file, bytes);
  arguments.print({{"file", file.string()}, {"bytes", bytes.size()}}, file.string() + '\n');
  return 0;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .help = "Write a page to play on, a Kaggle agent, or a model as ONNX or safetensors",
          .examples = {"export best --out play.html", "export runs/first/normal --out model.onnx"},
          .parameters = {{"PLAYER", player_help(), Takes::any_number},
                         {"--out", "Ends in .html, .py, .onnx or .safetensors", Takes::one, "FILE"},
                         {"--name", "What the page calls a player; once for each",
                          Takes::any_number, "TEXT"}},
          .run = export_players};
}

}  // namespace c4::cli
