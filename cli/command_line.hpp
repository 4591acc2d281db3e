#pragma once

namespace c4::cli {

/// Runs the command that the arguments name, or prints help, and returns the exit status.
int run_command_line(int argc, const char* const* argv);

/// The same as a process's only job: it prints any error, and that has a status too.
int run_program(int argc, const char* const* argv);

}  // namespace c4::cli
