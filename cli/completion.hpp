#pragma once

#include <span>

#include "cli/command.hpp"

namespace c4::cli {

/// The hidden first argument with which the scripts in shells/ ask.
inline constexpr std::string_view completion_request = "__complete";

/// What the last of the words after `c4lab` could become, one a line. A last line of `:files` says
/// that it could be a path too.
std::string complete(std::span<const Command> commands, std::span<const std::string> words);

}  // namespace c4::cli
