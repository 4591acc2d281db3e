#include "base/installation.hpp"
#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  c4::installation().command = {"/proc/self/exe"};
  return c4::cli::run_program(std::vector<std::string>(argv + 1, argv + argc));
}
