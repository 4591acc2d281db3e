#include "arena/players/player_spec.hpp"
#include "base/words.hpp"
#include "cli/command_line.hpp"
#include "lab/bench/parts.hpp"
#include "lab/commands/command.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/config/read.hpp"

namespace c4::embedded {
std::string_view bash_completion();
std::string_view fish_completion();
std::string_view zsh_completion();
}  // namespace c4::embedded

namespace c4::cli {
namespace {

constexpr std::array<std::string_view, 3> shell_names{"bash", "zsh", "fish"};

struct Candidates {
  std::vector<std::string> words;
  bool or_files = false;
};

template <class Words>
Candidates any_of(const Words& words) {
  return {{words.begin(), words.end()}};
}

/// By what the help calls the value.
Candidates values_of(const Command& command, const std::string& label) {
  const auto is = [&](std::initializer_list<std::string_view> labels) {
    return contains(labels, label);
  };
  Candidates found{.or_files =
                       is({"CONFIG", "PLAYER", "A", "B", "MODEL", "FILE", "DIR", "PICTURE"})};
  if (is({"CONFIG", "PRESET"})) {
    for (const auto& [name, text] : presets()) {
      if (is({"PRESET"}) || run_kind_names.of(kind_of(read_settings(text, name))) == command.name) {
        found.words.push_back(name);
      }
    }
  } else if (is({"PLAYER", "A", "B"})) {
    found.words = built_in_names();
  } else if (is({"MODEL"})) {
    found.words.assign(built_in_models.begin(), built_in_models.end());
  } else if (is({"KEY=VALUE"})) {
    found.words =
        mapped(all_options(), [](const Option& option) { return fmt::format("{}=", option.key); });
  } else if (is({"PART", "SHELL"})) {
    found = is({"PART"}) ? any_of(bench_part_names.words) : any_of(shell_names);
  } else if (is({"red|yellow"})) {
    found.words = {"red", "yellow"};
  }
  return found;
}

/// `before` are the words between the command's name and the one being typed.
Candidates after_command(const Command& command, std::span<const std::string> before,
                         std::string_view typed) {
  const std::vector<Parameter>& parameters = command.parameters;
  const Parameter* open_flag = nullptr;
  std::size_t positional = 0;
  for (const std::string& word : before) {
    const auto flag = std::ranges::find(parameters, word, &Parameter::name);
    positional += open_flag == nullptr && !word.starts_with("--") ? 1 : 0;
    open_flag = word.starts_with("--") && flag != parameters.end() && flag->takes != Takes::nothing
                    ? &*flag
                    : nullptr;
  }
  if (open_flag != nullptr) {
    return values_of(command, open_flag->value_name);
  }
  Candidates flags{{"--help", "--json"}};
  for (const Parameter& parameter : parameters) {
    if (parameter.name.starts_with("--")) {
      flags.words.push_back(parameter.name);
    } else if (!typed.starts_with('-') &&
               (parameter.takes == Takes::any_number || positional-- == 0)) {
      return values_of(command, parameter.name);
    }
  }
  return flags;
}

Reply script_for(const std::string& shell) {
  constexpr std::array scripts{embedded::bash_completion, embedded::zsh_completion,
                               embedded::fish_completion};
  const std::string script(scripts.at(place_among(shell_names, shell))());
  return {{{"script", script}}, script};
}

}  // namespace

std::string complete(std::span<const Command> commands, std::span<const std::string> words) {
  const std::string& typed = words.back();
  const auto command = std::ranges::find(commands, words.front(), &Command::name);
  Candidates found;
  if (words.size() == 1 && typed.starts_with('-')) {
    found.words = {"--help", "--version"};
  } else if (words.size() == 1) {
    found.words = mapped(commands, &Command::name);
  } else if (command != commands.end() && typed.find('=') == std::string::npos) {
    found = after_command(*command, words.subspan(1, words.size() - 2), typed);
  }
  std::string lines;
  for (const std::string& word : found.words) {
    lines += word.starts_with(typed) ? word + '\n' : "";
  }
  return lines + (found.or_files ? ":files\n" : "");
}

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .help = "Print the script that lets a shell complete c4lab's commands",
          .examples = {"completion bash > c4lab.bash && source c4lab.bash"},
          .parameters = {parameter("SHELL", *shell, "bash, zsh or fish")},
          .run = [=](Context& /*context*/) { return script_for(*shell); },
          .boards = BoardScope::none};
}

}  // namespace c4::cli
