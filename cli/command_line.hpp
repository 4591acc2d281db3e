#pragma once

#include <span>
#include <string>

namespace c4 {
struct Command;
}

namespace c4::cli {

/// Runs the command that the words after `c4lab` name, as the process's only job. It prints any
/// error, and returns the exit status.
int run_program(std::span<const std::string> words);

/// What the last of the words after `c4lab` could become, one a line. A last line of `:files` says
/// that it could be a path too.
std::string complete(std::span<const Command> commands, std::span<const std::string> words);

// Only a terminal has these two commands.
Command play_command();
Command completion_command();

}  // namespace c4::cli
