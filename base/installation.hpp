#pragma once

#include <string>
#include <vector>

namespace c4 {

/// What differs between the program and the Python package. Each sets it before any command runs.
struct Installation {
  std::vector<std::string> command;  ///< starts c4lab in a new process; empty if nothing does
};

inline Installation& installation() {
  static Installation own;
  return own;
}

}  // namespace c4
