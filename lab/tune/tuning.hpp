#pragma once

#include "lab/experiment/runner.hpp"
#include "lab/tune/search.hpp"

namespace c4 {

/// A candidate in one round, over its seeds.
struct TrialRound {
  double budget_share = 1;
  std::optional<double> rating;  ///< their mean; none if one diverged
  double cpu_seconds = 0;        ///< their sum
  std::uint64_t games = 0;       ///< their sum
};

struct TrialResult {
  Candidate candidate;
  std::vector<TrialRound> rounds;  ///< until it dropped out
  bool is_best = false;            ///< of its arm
};

struct Tuning {
  std::shared_ptr<const Search> search;
  fs::path folder;
  std::vector<TrialResult> trials;
  bool is_finished = false;
};

/// Runs the rounds that the folder still lacks, and then writes the tuned config. With no folder
/// given, it makes one in `runs`. Throws InputError if the folder holds anything else.
Tuning tune(std::shared_ptr<const Search> asked, const std::optional<fs::path>& folder,
            const Renderers& renderers, Context& context);

}  // namespace c4
