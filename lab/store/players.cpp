#include "lab/store/players.hpp"

#include <chrono>
#include <fstream>
#include <set>

#include <fmt/ranges.h>

#include "arena/players/outside/outside_player.hpp"
#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/program.hpp"
#include "engine/solver/solver.hpp"
#include "lab/store/members.hpp"
#include "lab/store/milestones.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr std::string_view python_prefix = "python:";

bool is_present(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path champion_in(const fs::path& folder) {
  if (is_present(folder / model_file_name)) {
    return folder / model_file_name;
  }
  std::set<std::string> inner_runs;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (is_present(entry.path() / model_file_name)) {
      inner_runs.insert(entry.path().string());
    }
  }
  if (inner_runs.empty()) {
    throw InputError("the folder {} holds no {}", folder.string(), model_file_name);
  }
  throw InputError("the folder {} is not one player; name one of: {}", folder.string(),
                   fmt::join(inner_runs, ", "));
}

/// A study's `DIR/NAME` is its first seed's arm, even where a copy has lost the link.
fs::path past_study_link(const fs::path& path) {
  const fs::path link = path.has_filename() ? path : path.parent_path();
  const fs::path arm = link.parent_path() / seed_name(0) / link.filename();
  return is_present(arm / config_file_name) && is_run(link.parent_path()) ? arm : path;
}

/// Says how recent it is, if its run has not finished.
Model read_champion(const std::string& name, const fs::path& path, Context& context) {
  const bool is_folder = fs::is_directory(path);
  const fs::path file = is_folder ? champion_in(path) : path;
  const fs::path latest = file.parent_path() / latest_file_name;
  std::error_code gone;  // a save removes it
  const fs::file_time_type written = fs::last_write_time(latest, gone);
  const std::optional<Model> newer = is_folder && !gone ? whole_model(latest) : std::nullopt;
  Model model = newer ? *newer : load_model(file);

  std::ifstream summary(file.parent_path() / summary_file_name);
  const Json status = Json::parse(summary, nullptr, /*allow_exceptions=*/false);
  if (file.filename() == model_file_name && status.contains("status") &&
      status["status"] != "finished") {
    const std::chrono::duration<double> age =
        fs::file_time_type::clock::now() - (newer ? written : fs::last_write_time(file));
    context.note(fmt::format(
        "{} has not finished training. This is its champion after {}, from {} ago.", name,
        counted(model.origin.games, "game"), rough_duration(std::max(0.0, age.count()))));
  }
  return model;
}

/// The name without any `@` and what follows, which picks a milestone or a member.
std::string without_moment(const std::string& name) {
  const std::size_t at = name.rfind('@');
  const bool has_moment = at != std::string::npos && !is_present(past_study_link(name)) &&
                          name.find(':', at) == std::string::npos &&
                          is_present(past_study_link(name.substr(0, at)));
  return has_moment ? name.substr(0, at) : name;
}

/// Whether it is a file or a folder, or a moment of one. A path may hold any signs.
bool is_a_path(const std::string& name) {
  return is_present(past_study_link(without_moment(name)));
}

void note_the_seed(const std::string& name, const fs::path& place, Context& context) try {
  const fs::path link = place.filename() == model_file_name ? place.parent_path() : place;
  const fs::path arm = past_study_link(link);
  if (arm != link && stored_plan(arm.parent_path().parent_path()).base.seeds > 1) {
    context.note(fmt::format("{} is the model of seed 1 alone, in {}.", name, arm.string()));
  }
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  // A damaged config must not stand in the way of a model.
}

Model read_model(const std::string& name, Context& context) {
  const std::string place = without_moment(name);
  const fs::path path = past_study_link(place);
  if (!is_present(path) && name.find(':') < name.find('=') && name.find('=') != std::string::npos) {
    throw InputError("options are separated by commas, not colons");
  }
  if (!is_present(path)) {
    throw InputError("there is no such player. A player is {}", player_help());
  }
  note_the_seed(name, place, context);
  if (place == name) {
    return read_champion(name, path, context);
  }
  const std::string moment = name.substr(place.size() + 1);
  if (constexpr std::string_view mark = "member"; moment.starts_with(mark)) {
    return load_member(
        (fs::is_directory(path) ? champion_in(path) : fs::absolute(path)).parent_path(),
        moment.substr(mark.size()), context);
  }
  const auto [file, description] = find_milestone(path, moment);
  Model model = load_model(file);
  context.say(fmt::format("{} is the champion after {}.", name, description));
  return model;
}

/// Where the options begin, or npos.
std::size_t options_colon(const std::string& name) {
  const std::size_t colon = name.rfind(':');
  const bool ends_the_prefix = name.starts_with(python_prefix) &&
                               colon + 1 == python_prefix.size() &&
                               name.find('=') == std::string::npos;
  return is_a_path(name) || ends_the_prefix ? std::string::npos : colon;
}

std::string options_in(const std::string& name) {
  const std::size_t colon = options_colon(name);
  return colon == std::string::npos ? "" : name.substr(colon + 1);
}

/// A file in c4lab's own format is a model, whatever its name ends in.
std::string foreign_ending(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable) && !looks_like_safetensors(path)
             ? lower_case(path.extension().string())
             : "";
}

/// Its options come before the program, whose own arguments may look like them.
PlayerSpec program_named(std::string_view command) {
  command = trimmed(command);
  const std::string_view first = command.substr(0, command.find(' '));
  const bool has_options = first.find('=') < first.find('/');
  const std::string program(command.substr(has_options ? first.size() : 0));
  if (command_words(program).empty()) {
    throw InputError("name a program after the colon, as in \"cmd:c4lab move best\"");
  }
  return with_options({.kind = "program", .source = program},
                      std::string(has_options ? first : ""));
}

/// A user's own model or run comes before a built-in one of the same name.
bool is_built_in_model(const std::string& name) {
  std::error_code unreachable;
  return contains(built_in_models, name) && !fs::is_regular_file(name, unreachable) &&
         !is_present(fs::path(name) / model_file_name) &&
         !is_present(fs::path(name) / config_file_name);
}

PlayerSpec player_without_options(const std::string& name, Context& context) {
  if (const std::optional<PlayerSpec> classical = classical_player(name)) {
    return *classical;
  }
  if (const auto model = context.code.find<Model>(name)) {
    return {.kind = "model", .model = model};
  }
  if (name.starts_with(python_prefix) && !is_a_path(name)) {
    return {.kind = "python", .source = name, .function = context.code.find<MoveFunction>(name)};
  }
  const std::string ending = foreign_ending(name);
  if (ending == ".py" || ending == ".pt") {
    return {.kind = ending == ".py" ? "kaggle" : "torchscript", .source = name};
  }
  if (ending == ".onnx") {
    return {.kind = "model", .model = std::make_shared<const Model>(load_onnx_model(name))};
  }
  const std::shared_ptr<const Model> built_in =
      is_built_in_model(name) ? built_in_model(name) : nullptr;
  return {.kind = "model",
          .model = built_in ? built_in : std::make_shared<const Model>(read_model(name, context))};
}

}  // namespace

PlayerSpec parse_player(const std::string& name, Context& context) {
  constexpr std::string_view program_prefix = "cmd:";
  try {
    const std::string bare = name.substr(0, options_colon(name));
    if (name.starts_with(program_prefix) && (bare == "cmd" || !is_a_path(bare))) {
      return program_named(std::string_view(name).substr(program_prefix.size()));
    }
    return with_options(player_without_options(bare, context), options_in(name));
  } catch (const InputError& error) {
    throw InputError("player {:?}: {}", name, error.what());
  }
}

std::optional<BoardSize> board_of_player(const std::string& name) {
  const std::string bare = name.substr(0, options_colon(name));
  if (classical_player(bare) || is_built_in_model(bare)) {
    return classical_player(bare) ? std::nullopt : std::optional(standard_board);
  }
  const fs::path path = past_study_link(without_moment(bare));
  std::error_code unreachable;
  if (const fs::path file = fs::is_directory(path, unreachable) ? path / model_file_name : path;
      fs::is_regular_file(file, unreachable)) {
    return board_of_file(file);
  }
  return board_of_run(path);
}

PlayerSpec find_player(const std::string& name, const UserCode& code) {
  Context silent(code);
  return parse_player(name, silent);
}

PlayerLookup lookup_for(Context& context) {
  return {[&](const std::string& name) { return parse_model(name, context); },
          [&](const std::string& name) {
            if (parse_player(name, context).kind == "perfect" && !solver::is_solvable) {
              throw InputError("player {:?}: on {}, most positions are too hard for perfect play",
                               name, own_board.text());
            }
          }};
}

PlayerSpec with_model(const std::string& name, Model model) {
  // Its path may be gone, so only what follows the colon can tell.
  const std::string options = options_in(name);
  const bool are_options =
      options.find('=') != std::string::npos && options.find('/') == std::string::npos;
  return with_options({.kind = "model", .model = std::make_shared<const Model>(std::move(model))},
                      are_options ? options : "");
}

std::unique_ptr<Player> make_player(const std::string& name, const PlayerSpec& spec) {
  try {
    return make_player(spec);
  } catch (const InputError& error) {
    throw InputError("player {:?}: {}", name, error.what());
  }
}

bool is_code(const std::string& name) {
  try {
    const PlayerSpec spec = find_player(name);
    return !spec.source.empty() && spec.kind != "python";
  } catch (const InputError&) {
    return false;  // it cannot be played at all
  }
}

std::shared_ptr<const Model> parse_model(const std::string& name, Context& context) {
  const PlayerSpec spec = parse_player(name, context);
  if (!spec.model) {
    throw InputError("player {:?} has no network{}; name best, a model file or a run", name,
                     spec.kind == "torchscript"
                         ? " that c4lab can read (from Python, pass the module itself)"
                         : "");
  }
  if (spec.level > 0 || spec.blunder > 0) {
    throw InputError("player {:?}: this takes the network alone, so leave out the options", name);
  }
  return spec.model;
}

std::string short_name(const std::string& name, const PlayerSpec& spec) {
  if (name.starts_with(python_prefix)) {
    return name.substr(0, options_colon(name)).substr(python_prefix.size());
  }
  if (!spec.source.empty()) {
    return spec.kind == "program" ? spec.source : fs::path(spec.source).filename().string();
  }
  const fs::path path = name.substr(0, options_colon(name));
  if (!spec.model || contains(built_in_models, path.string())) {
    return path.string();
  }
  const Origin& origin = spec.model->origin;
  if (origin.run.empty() || (fs::is_regular_file(path) && path.filename() != model_file_name)) {
    return path.stem().string();
  }
  const std::string text = path.string();
  const std::size_t at = is_present(path) ? text.size() : text.rfind('@');
  const fs::path place = fs::weakly_canonical(text.substr(0, at));
  const fs::path folder = fs::is_directory(place) ? place : place.parent_path();
  const bool is_arm = folder.filename() == origin.arm && origin.arm != origin.run;
  return origin.run + (is_arm ? " " + origin.arm : "") + text.substr(at);
}

}  // namespace c4
