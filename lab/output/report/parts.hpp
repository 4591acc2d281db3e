#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "lab/experiment/summary.hpp"

/// The parts of the report's page. web/report/data.ts has the JSON ones as types.
namespace c4 {

/// Of one run or study, given its status.
Json plot_data(const fs::path& folder, const Summary& status, const std::string& name);

/// The levels that plots mark, whatever the run.
Json landmarks();

/// A study's tables, and its comparisons in groups that each fit a plot of the report.
Json study_results(const Summary& study);

/// The sentences that a run's report opens with: any caveat, who won, how surely, and how good each
/// arm is. They are plain HTML, which needs no script. Among others, the headline has the name.
std::string opening_of(const Summary& status, const std::string& name, bool is_among_others);

/// For each of a run's arms, pictures of the games that beat its champion. Plain HTML too.
std::string losses_of(const Summary& status, const std::string& name, bool is_among_others);

/// Text that stays text in HTML or SVG.
inline std::string html(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace c4
