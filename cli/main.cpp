#include "cli/command.hpp"

int main(int argc, char** argv) { return c4::cli::run_program(argc, argv); }
