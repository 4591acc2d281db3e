#include <unistd.h>

#include "base/installation.hpp"
#include "base/lists.hpp"
#include "cli/command_line.hpp"

namespace {

/// The script builds that board's program if need be, and then becomes it.
int become_the_boards_program(c4::BoardSize board, std::span<const std::string> words) {
  std::vector<std::string> command{
      "bash",      c4::board_builder(),           "--board", board.sides(),
      "--connect", std::to_string(board.connect), "--"};
  c4::append(command, words);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot start bash");
}

}  // namespace

int main(int argc, char** argv) {
  c4::installation().command = {"/proc/self/exe"};
  return c4::cli::run_program(std::vector<std::string>(argv + 1, argv + argc),
                              become_the_boards_program);
}
