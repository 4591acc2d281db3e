#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace c4 {

/// What differs between the program and the Python package. Each sets it before any command runs.
struct Installation {
  std::vector<std::string> command;  ///< starts c4lab in a new process; empty if nothing does
  std::string python = "python3";    ///< runs Kaggle's agents, unless C4LAB_PYTHON names another

  /// Makes LibTorch ready, and returns the folder of the modules that use it. They are looked for
  /// as other modules are if that is empty.
  std::function<std::string()> prepare_libtorch;

  /// If c4lab was installed with pip: `cuda`, `rocm`, or empty for a PyTorch that is for the CPU.
  std::optional<std::string> pytorchs_platform;
};

inline Installation& installation() {
  static Installation own;
  return own;
}

/// Of the program, or of the Python extension.
fs::path own_folder();

/// The script that builds c4lab for another board, and takes the arguments of scripts/prepare.
/// Throws InputError if this copy has none.
std::string board_builder();

/// What `make` gives, which is made only once for each build.
std::string kept_with_the_build(const char* name, std::string (*make)());

}  // namespace c4
