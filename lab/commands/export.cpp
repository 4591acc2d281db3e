#include "arena/players/outside/outside_player.hpp"
#include "arena/players/players.hpp"
#include "base/modules.hpp"
#include "lab/commands/models.hpp"
#include "lab/commands/page_players.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "nn/onnx/module.hpp"

namespace c4 {
namespace {

std::string encoded(const ExportRequest& request, Context& context) {
  const auto& [players, file, names] = request;
  const std::string kind = lower_case(file.extension().string());
  if (kind == ".html" || kind == ".htm") {
    return load_module<decltype(c4lab_page_module)>("page")()->write(
        page_players(players, names, context));
  }
  if (kind != ".onnx" && kind != ".py" && kind != ".safetensors") {
    throw InputError("{}: {} does not end in .html, .py, .onnx or .safetensors",
                     context.argument("--out"), quote(file.string()));
  }
  if (players.size() > 1 || !names.empty()) {
    throw InputError("only a page (.html) takes several players, or names for them");
  }
  if (kind != ".py") {
    const auto model = parse_model(players[0], context);
    return kind == ".onnx" ? onnx_module().encode(*model) : encode_model(*model);
  }
  const PlayerSpec spec = parse_player(players[0], context);
  if (!spec.model || spec.blunder > 0) {
    throw InputError("player {:?}: an agent is a model, with no option but search", players[0]);
  }
  return onnx_module().write_agent(*spec.model, spec.level);
}

/// What is exported has no way to forfeit.
void refuse_nan(const std::string& name, const UserCode& code) {
  if (const PlayerSpec spec = find_player(name, code); spec.model) {
    const std::unique_ptr<Player> player = make_model_player(*spec.model);
    if (contains(moves_of(*player, sample_boards()), forfeit)) {
      throw InputError("player {:?}: {}", name, player->faults().example);
    }
  }
}

}  // namespace

std::size_t export_players(const ExportRequest& request, Context& context) {
  if (request.players.empty()) {
    throw InputError("name a player to export, such as best");
  }
  require_writable(request.out);
  refuse_a_runs_own(request.out);
  for (const std::string& name : request.players) {
    refuse_nan(name, context.code);
  }
  const std::string bytes = encoded(request, context);
  write_file(request.out, bytes);
  return bytes.size();
}

extern Command export_command() {
  const auto request = std::make_shared<ExportRequest>();
  return {
      .name = "export",
      .help = "Write a page to play on, a Kaggle agent, or a model as ONNX or safetensors",
      .examples = {"export best --out play.html", "export runs/first/normal --out model.onnx"},
      .parameters = {parameter("PLAYER", request->players, player_help()),
                     parameter("--out", request->out, "Ends in .html, .py, .onnx or .safetensors",
                               as_given, "FILE"),
                     parameter("--name", request->names,
                               "What the page calls a player; once for each", as_given, "TEXT")},
      .run = [=](Context& context) {
        const std::string file = request->out;
        return Reply{{{"file", file}, {"bytes", export_players(*request, context)}}, file + '\n'};
      }};
}

}  // namespace c4
