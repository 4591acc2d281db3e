#include "cli/command_line.hpp"

int main(int argc, char** argv) { return c4::cli::run_program(argc, argv); }
