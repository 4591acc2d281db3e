#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/board_size.hpp"

namespace c4 {
struct Command;
}

namespace c4::cli {

/// Hands the words to the build for another board, and gives its exit status.
using BoardRunner = std::function<int(BoardSize, std::span<const std::string> words)>;

/// Runs the command that the words after `c4lab` name, as the process's only job. It prints any
/// error, and returns the exit status.
int run_program(std::span<const std::string> words, const BoardRunner& run_on_board);

/// What the last of the words after `c4lab` could become, one a line. A last line of `:files` says
/// that it could be a path too.
std::string complete(std::span<const Command> commands, std::span<const std::string> words);

// Only a terminal has these two commands.
Command play_command();
Command completion_command();

}  // namespace c4::cli
