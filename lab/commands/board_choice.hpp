#pragma once

#include "lab/commands/command.hpp"

/// Each board has a build of its own, so a caller must know the board before the command runs.
namespace c4 {

/// Gives it `--board` and `--connect`, unless it has them or has no board.
Command with_board_flags(Command command);

/// The board that the flags, the config, and the models and runs among these arguments are for, or
/// else this build's. Throws InputError, naming both, if two disagree. It leaves other faults to
/// the command.
BoardSize board_for(const Command& command,
                    const std::function<std::vector<std::string>(const Parameter&)>& values_of,
                    const Context& context);

/// The two flags, for a command that does something with their texts.
std::vector<Parameter> board_parameters(
    const std::function<void(const char* key, const std::string&)>& read);

}  // namespace c4
