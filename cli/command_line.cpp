#include "cli/command_line.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <system_error>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "train/devices/probe.hpp"

namespace c4::cli {
namespace {

void declare(CLI::App& command, const Parameter& parameter) {
  if (parameter.takes == Takes::nothing) {
    command.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
    return;
  }
  const bool is_flag = parameter.name.starts_with("--");
  CLI::Option* option = command.add_option(parameter.name)->description(parameter.help);
  option->type_name(is_flag ? parameter.value_name : "")->required(parameter.takes == Takes::one);
  if (parameter.takes == Takes::any_number) {
    // A flag takes one value each time, or it would swallow the arguments after it.
    option->expected(1, is_flag ? 1 : -1)->allow_extra_args(!is_flag)->take_all();
  } else if (parameter.takes == Takes::any_number_or_none) {
    option->expected(0, 1)->default_str(std::string(no_value))->allow_extra_args(false)->take_all();
  }
}

std::vector<Parameter> parameters_of(const Command& command) {
  std::vector<Parameter> parameters = command.parameters;
  parameters.push_back({"--json", "Print one JSON object", Takes::nothing});
  return parameters;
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

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  const std::array commands{
      experiment_command(), train_command(),  tune_command(),     resume_command(),
      status_command(),     report_command(), init_command(),     compare_command(),
      tournament_command(), rate_command(),   grade_command(),    exploit_command(),
      harden_command(),     move_command(),   evaluate_command(), play_command(),
      export_command(),     photo_command(),  solve_command(),    replay_command(),
      sample_command(),     book_command(),   devices_command(),  bench_command(),
      show_command(),       perft_command(),  keys_command(),     completion_command()};

  if (argc > 2 && argv[1] == completion_request) {
    fmt::print("{}", complete(commands, std::vector<std::string>(argv + 2, argv + argc)));
    return 0;
  }
  if (argc > 1 && argv[1] == probe_request) {
    return be_a_probe(std::vector<std::string>(argv + 2, argv + argc));
  }
  CLI::App app("Trains Connect Four networks by self-play and by evolution, and compares them.",
               "c4lab");
  app.set_version_flag("--version", "c4lab " C4LAB_VERSION);
  app.add_flag("--json")->group("");
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(examples_text(std::vector<std::string>{"experiment quick", "play", "compare --help"}));
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    subcommand->footer(examples_text(command.examples));
    for (const Parameter& parameter : parameters_of(command)) {
      declare(*subcommand, parameter);
    }
  }
  if (argc < 2) {
    fmt::print(stderr, "{}", app.help());
    return 2;
  }
  refuse_unknown_command(commands, argv[1]);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError("{}. See --help", error.what());
  }

  const CLI::App& chosen = *app.get_subcommands().front();
  const Command& command = *std::ranges::find(commands, chosen.get_name(), &Command::name);
  std::map<std::string, std::vector<std::string>> values;
  for (const Parameter& parameter : parameters_of(command)) {
    values[parameter.name] = chosen.get_option(parameter.name)->results();
  }
  if (app.count("--json") > 0) {
    values["--json"] = {"true"};
  }
  return command.run(Arguments(std::move(values)));
}

int run_program(int argc, const char* const* argv) {
  // A limit on file size is then a failed write, like a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const int status = run_command_line(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    return status;
  } catch (const InputError& error) {
    std::cerr << "c4lab: " << error.what() << '\n';
    return 2;
  } catch (const Json::exception& error) {
    std::cerr << "c4lab: one of the run's JSON files is damaged: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "c4lab: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace c4::cli
