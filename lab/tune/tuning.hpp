#pragma once

#include <atomic>

#include "lab/output/console.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/tune/search.hpp"

namespace c4 {

/// A candidate in one round, over its seeds.
struct TrialRound {
  double budget_share = 1;
  std::optional<double> rating;  ///< their mean; none if one diverged
  double cpu_seconds = 0;        ///< their sum, as is the next
  std::uint64_t games = 0;
};

struct TrialResult {
  Candidate candidate;
  std::vector<TrialRound> rounds;  ///< until it dropped out
  bool is_best = false;            ///< of its arm
};

struct Tuning {
  fs::path folder;
  std::vector<TrialResult> trials;
  bool is_finished = false;
};

/// Runs the rounds that the folder still lacks, and then writes the tuned config. With no folder
/// given, it makes one in `runs`. Throws InputError if the folder holds anything else.
Tuning tune(const Search& search, const std::optional<fs::path>& folder, Console& console,
            const std::atomic<bool>& stop);

}  // namespace c4
