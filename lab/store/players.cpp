#include "lab/store/players.hpp"

#include <set>

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/loans.hpp"
#include "base/program.hpp"
#include "lab/output/console.hpp"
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
  const fs::path arm = seed_folder(link.parent_path(), 0) / link.filename();
  return is_present(arm / config_file_name) && is_run(link.parent_path()) ? arm : path;
}

Model read_model(const std::string& name, Console& console) {
  const fs::path path = past_study_link(name);
  if (const std::size_t at = name.rfind('@'); at != std::string::npos && !is_present(path)) {
    if (const fs::path folder = past_study_link(name.substr(0, at)); is_present(folder)) {
      if (constexpr std::string_view mark = "@member"; name.substr(at).starts_with(mark)) {
        return load_member(
            (fs::is_directory(folder) ? champion_in(folder) : fs::absolute(folder)).parent_path(),
            name.substr(at + mark.size()), console);
      }
      const auto [file, description] = find_milestone(folder, name.substr(at + 1));
      Model model = load_model(file);
      console.say(fmt::format("{} is the champion after {}.", name, description));
      return model;
    }
  }
  if (!is_present(path) && name.find(':') < name.find('=') && name.find('=') != std::string::npos) {
    throw InputError("options are separated by commas, not colons");
  }
  if (!is_present(path)) {
    throw InputError("there is no such player. A player is {}", player_help());
  }
  return load_model(fs::is_directory(path) ? champion_in(path) : path);
}

/// Where the options begin, or npos. A path may have a colon of its own.
std::size_t options_colon(const std::string& name) {
  const std::size_t colon = name.rfind(':');
  const bool ends_the_prefix = name.starts_with(python_prefix) &&
                               colon + 1 == python_prefix.size() &&
                               name.find('=') == std::string::npos;
  return is_present(name) || ends_the_prefix ? std::string::npos : colon;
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

PlayerSpec player_without_options(const std::string& name, Console::Style style) {
  if (const std::optional<PlayerSpec> classical = classical_player(name)) {
    return *classical;
  }
  if (const std::optional model = borrow<std::shared_ptr<const Model>>(name)) {
    return {.kind = "model", .model = *model};
  }
  if (name.starts_with(python_prefix) && !is_present(name)) {
    return {.kind = "python", .source = name};
  }
  const std::string ending = foreign_ending(name);
  if (ending == ".py" || ending == ".pt") {
    return {.kind = ending == ".py" ? "kaggle" : "torchscript", .source = name};
  }
  if (ending == ".onnx") {
    return {.kind = "model", .model = std::make_shared<const Model>(load_onnx_model(name))};
  }
  // A user's own model or run comes before a built-in one of the same name.
  std::error_code unreachable;
  const bool is_own = fs::is_regular_file(name, unreachable) ||
                      is_present(fs::path(name) / model_file_name) ||
                      is_present(fs::path(name) / config_file_name);
  const std::shared_ptr<const Model> built_in = is_own ? nullptr : built_in_model(name);
  Console console(style);
  return {.kind = "model",
          .model = built_in ? built_in : std::make_shared<const Model>(read_model(name, console))};
}

PlayerSpec stored_player(const std::string& name, Console::Style style) {
  constexpr std::string_view program_prefix = "cmd:";
  try {
    if (name.starts_with(program_prefix) && !is_present(name)) {
      return program_named(std::string_view(name).substr(program_prefix.size()));
    }
    const std::size_t colon = options_colon(name);
    return with_options(player_without_options(name.substr(0, colon), style),
                        colon == std::string::npos ? "" : name.substr(colon + 1));
  } catch (const InputError& error) {
    throw InputError("player {:?}: {}", name, error.what());
  }
}

}  // namespace

PlayerSpec find_player(const std::string& name) {
  return stored_player(name, Console::Style::silent);
}

PlayerSpec parse_player(const std::string& name) {
  return stored_player(name, Console::Style::shown);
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

std::shared_ptr<const Model> parse_model(const std::string& name) {
  const PlayerSpec spec = parse_player(name);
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
