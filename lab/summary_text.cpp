#include "lab/summary_text.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/study/tables.hpp"
#include "lab/summary.hpp"

namespace c4 {
namespace {

std::string cost_line(const std::string& name, const Json& arm) {
  const Spent spent = spent_from(arm);
  return fmt::format(
      "{}: {}, {}{} in {} ({} of processor time)\n", name, counted(spent.games, "game"),
      counted(spent.evaluations, "evaluation"),
      arm.contains("generations") ? ", " + counted(arm["generations"], "generation") : "",
      rough_duration(spent.train_seconds), rough_duration(spent.cpu_seconds));
}

std::string run_text(const Json& summary) {
  const Json arms = arms_of(summary);
  std::string text;
  for (const auto& [name, arm] : arms.items()) {
    text += cost_line(name, arm);
  }
  const auto findings = summary.value("findings", std::vector<std::string>());
  const bool finished = has_status(summary, RunStatus::finished);
  if (!finished && !findings.empty()) {
    text += "At the latest comparison:\n";
  }
  for (const std::string& finding : findings) {
    text += fmt::format("{}{}\n", finished ? "" : "  ", finding);
  }
  if (summary.value("comparison", Json()).is_object()) {
    text += fmt::format("\n{}: {}\n{}\n", finished ? "Verdict" : "Verdict at that comparison",
                        summary.value("verdict_text", ""), one_seed_caveat);
  }
  return text;
}

std::string study_text(const Json& summary) {
  return fmt::format("{}\n{}{}\n\nVerdict{}: {}\n", aligned(arm_table(summary)),
                     aligned(comparison_table(summary)), comparison_note(summary),
                     has_status(summary, RunStatus::finished) ? "" : " so far",
                     summary.value("verdict_text", ""));
}

}  // namespace

std::string summary_text(const Json& summary) {
  std::string text = summary.contains("seeds") ? study_text(summary) : run_text(summary);
  for (const std::string& warning : summary.value("warnings", std::vector<std::string>())) {
    text += fmt::format("Warning: {}\n", warning);
  }
  return text;
}

}  // namespace c4
