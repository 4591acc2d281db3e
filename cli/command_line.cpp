#include "cli/command_line.hpp"

#include <csignal>

#include <CLI/CLI.hpp>

#include "cli/terminal.hpp"
#include "lab/commands/board_choice.hpp"
#include "train/devices/probe.hpp"

namespace c4::cli {
namespace {

/// The hidden first argument with which the scripts in shells/ ask.
constexpr std::string_view completion_request = "__complete";

void declare(CLI::App& command, const Parameter& parameter) {
  if (parameter.takes == Takes::nothing) {
    command.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
    return;
  }
  const bool is_flag = parameter.name.starts_with("--");
  CLI::Option* option =
      command.add_option(parameter.name)
          ->description(parameter.help +
                        (parameter.usual ? fmt::format(" (default {})", *parameter.usual) : ""));
  option->type_name(is_flag ? parameter.value_name : "")->required(parameter.takes == Takes::one);
  if (parameter.takes == Takes::any_number) {
    // A flag takes one value each time, or it would swallow the arguments after it.
    option->expected(1, is_flag ? 1 : -1)->allow_extra_args(!is_flag)->take_all();
  } else if (parameter.takes == Takes::any_number_or_none) {
    option->expected(0, 1)->default_str(no_value)->allow_extra_args(false)->take_all();
  }
}

std::string examples_text(std::span<const std::string> examples) {
  return fmt::format("{}:\n  c4lab {}", examples.size() == 1 ? "Example" : "Examples",
                     fmt::join(examples, "\n  c4lab "));
}

void refuse_unknown_command(std::span<const Command> commands, std::string_view word) {
  const Command& nearest = *std::ranges::min_element(commands, {}, [&](const Command& command) {
    return edit_distance(word.substr(0, 100), command.name);
  });
  if (!word.starts_with('-') && word != nearest.name) {
    throw InputError("unknown command {}; the nearest is {}. See c4lab --help", quote(word),
                     nearest.name);
  }
}

int run_command_line(std::span<const std::string> words, const BoardRunner& run_on_board) {
  std::vector<Command> commands = library_commands();
  commands.insert(std::ranges::find(commands, "export", &Command::name),
                  with_board_flags(play_command()));
  commands.push_back(completion_command());
  for (Command& command : commands) {
    std::erase_if(command.parameters, [](const Parameter& each) { return each.help.empty(); });
  }
  if (words.size() > 1 && words[0] == completion_request) {
    fmt::print("{}", complete(commands, words.subspan(1)));
    return 0;
  }
  if (!words.empty() && words[0] == probe_request) {
    return be_a_probe(words.subspan(1));
  }
  CLI::App app("Trains Connect Four networks by self-play and by evolution, and compares them.",
               "c4lab");
  app.set_version_flag("--version", "c4lab " C4LAB_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(examples_text(std::vector<std::string>{"experiment quick", "play", "compare --help"}));
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    subcommand->footer(examples_text(command.examples));
    for (const Parameter& parameter : command.parameters) {
      declare(*subcommand, parameter);
    }
    declare(*subcommand, {"--json", "Print one JSON object", "", Takes::nothing});
  }
  if (words.empty()) {
    fmt::print(stderr, "{}", app.help());
    return 2;
  }
  refuse_unknown_command(commands, words[0]);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError("{}. See --help", error.what());
  }

  const CLI::App& chosen = *app.get_subcommands().front();
  const Command& command = *std::ranges::find(commands, chosen.get_name(), &Command::name);
  const auto values_of = [&](const Parameter& each) {
    return chosen.get_option(each.name)->results();
  };
  if (const BoardSize board = board_for(command, values_of, Context()); board != own_board) {
    if (!is_standard_board) {
      require_own_board(board, "this command");
    }
    return run_on_board(board, words);
  }
  for (const Parameter& parameter : command.parameters) {
    parameter.set(values_of(parameter), parameter.name);
  }
  Terminal terminal(chosen.count("--json") > 0);
  return terminal.finish(command.reply(terminal));
}

}  // namespace

int run_program(std::span<const std::string> words, const BoardRunner& run_on_board) {
  // A limit on file size is then a failed write, like a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return reporting_errors([&] { return run_command_line(words, run_on_board); });
}

}  // namespace c4::cli
