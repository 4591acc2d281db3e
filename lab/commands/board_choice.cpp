#include "lab/commands/board_choice.hpp"

#include "lab/config/read.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// A pipe can be read only once, and that is left to the command.
bool can_be_read_twice(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable);
}

std::optional<BoardSize> board_brought_by(const Parameter& parameter,
                                          const std::string& value) try {
  if (contains(std::array{"PLAYER", "A", "B", "MODEL", "--player"}, parameter.name)) {
    return board_of_player(value);
  }
  if (parameter.name == "DIR") {
    return board_of_run(value);
  }
  return parameter.name == "FILE" && can_be_read_twice(value) ? board_of_games(value)
                                                              : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

BoardSize board_of_config(std::span<const std::string> config,
                          std::span<const std::string> assignments) try {
  std::vector<Setting> overrides;
  for (const std::string& assignment : assignments) {
    append(overrides, read_override(assignment));
  }
  const bool is_readable =
      !config.empty() && (presets().contains(config[0]) || can_be_read_twice(config[0]));
  return board_of(is_readable ? read_config(config[0], overrides) : given_config({}, overrides));
} catch (const InputError&) {
  return standard_board;
}

}  // namespace

std::vector<Parameter> board_parameters(
    const std::function<void(const char* key, const std::string&)>& read) {
  return {
      {.name = "--board",
       .help =
           "Columns by rows, from 4x4 to 9x9 (default: what the other arguments are for, or 7x6)",
       .value_name = "CxR",
       .read = [=](const std::string& text) { read("board", text); }},
      {.name = "--connect",
       .help = "The discs in a row that win, from 3 to 6 (default: likewise, or 4)",
       .value_name = "N",
       .read = [=](const std::string& text) { read("connect", text); }}};
}

Command with_board_flags(Command command) {
  if (command.boards != BoardScope::none &&
      !contains(command.parameters, "--board", &Parameter::name)) {
    append(command.parameters,
           board_parameters([](const char* /*key*/, const std::string& /*text*/) {}));
  }
  return command;
}

BoardSize board_for(const Command& command,
                    const std::function<std::vector<std::string>(const Parameter&)>& values_of,
                    const Context& context) {
  std::map<std::string, std::vector<std::string>> given;
  std::vector<std::pair<std::string, BoardSize>> brought;
  if (command.boards == BoardScope::standard) {
    brought.emplace_back(fmt::format("`{}`", command.name), standard_board);
  }
  for (const Parameter& parameter : command.parameters) {
    for (const std::string& value : given[parameter.name] = values_of(parameter)) {
      if (const std::optional<BoardSize> board = board_brought_by(parameter, value)) {
        brought.emplace_back(quote(value), *board);
      }
    }
  }
  BoardSize board = brought.empty() ? own_board : brought.front().second;
  board = given.contains("CONFIG") ? board_of_config(given["CONFIG"], given["--set"]) : board;
  const auto read_flag = [&](const char* key, const std::string& text) {
    if (std::string_view(key) == "connect") {
      board.connect = parse_connect(text);
    } else {
      board = {parse_sides(text).columns, parse_sides(text).rows, board.connect};
    }
  };
  for (const Parameter& flag : board_parameters(read_flag)) {
    const std::string called = context.argument(flag.name);
    flag.set(given[flag.name], called.substr(0, called.find('=')));
  }
  for (const auto& [name, own] : brought) {
    if (const auto& [first, firsts] = brought.front(); own != board) {
      throw InputError("{} is for the board {}, and cannot be used{} on {}", name, own.text(),
                       firsts == board ? " with " + first : "", board.text());
    }
  }
  return board;
}

}  // namespace c4
