#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <iostream>
#include <system_error>

#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace c4::cli;
  // A limit on file size is then a failed write, like a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const std::array commands{
        experiment_command(), train_command(),  resume_command(),  status_command(),
        report_command(),     init_command(),   compare_command(), tournament_command(),
        rate_command(),       grade_command(),  move_command(),    evaluate_command(),
        play_command(),       export_command(), photo_command(),   solve_command(),
        replay_command(),     sample_command(), book_command(),    devices_command(),
        bench_command(),      show_command(),   perft_command(),   keys_command(),
        completion_command()};
    const int status = run_command_line(commands, argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    return status;
  } catch (const c4::InputError& error) {
    std::cerr << "c4lab: " << error.what() << '\n';
    return 2;
  } catch (const c4::Json::exception& error) {
    std::cerr << "c4lab: one of the run's JSON files is damaged: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "c4lab: " << error.what() << '\n';
    return 1;
  }
}
