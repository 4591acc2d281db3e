#pragma once

#include <span>

#include "base/text.hpp"
#include "lab/store/results.hpp"

namespace c4 {

/// How an arm's champions scored against earlier ones.
struct ChampionTable {
  Rows rows;         ///< the first is the heading; none if there were no two champions
  std::string note;  ///< says whether training went back, or round in a circle
};

ChampionTable champion_table(std::span<const DiagnosisRow> diagnoses);

}  // namespace c4
