#include "lab/summary_text.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/tables.hpp"
#include "lab/summary.hpp"

namespace c4 {
namespace {

std::string lines(std::string_view prefix, const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) {
    text += fmt::format("{}{}\n", prefix, sentence);
  }
  return text;
}

std::string cost_of(const Json& arm) {
  const Spent spent = spent_from(arm);
  return fmt::format(
      "{}{} in {} ({} of processor time)", counted(spent.games, "game"),
      arm.contains("generations") ? " over " + counted(arm["generations"], "generation") : "",
      rough_duration(spent.train_seconds), rough_duration(spent.cpu_seconds));
}

/// How good each arm's champion is, and what it cost.
std::string arms_text(const Json& summary) {
  const Json arms = arms_of(summary);
  std::string text;
  bool is_rated = false;
  for (const auto& [name, arm] : arms.items()) {
    const Json diagnosis = arm.value("diagnosis", Json::object());
    if (diagnosis.contains("rating")) {
      is_rated = true;
      text += fmt::format("{} {}.\n  It {}.\n", name, describe(rating_from(diagnosis)),
                          describe_tactics(habits_from(diagnosis)));
      for (const Json& match : diagnosis.value("against", Json::array())) {
        text += fmt::format("  It scored {} against {}.\n", percent(match.at("score")),
                            match.value("b", ""));
      }
    }
    text += fmt::format("{} trained on {}.\n", diagnosis.contains("rating") ? "  It" : name,
                        cost_of(arm));
  }
  return text + (is_rated ? scale_note() + '\n' : "");
}

bool winner_rates_lower(const Json& summary) {
  const auto rating_of = [&](const Json& arm) {
    return summary.at("arms").at(arm.get<std::string>()).at("diagnosis").value("rating", 0.0);
  };
  const Json& match = summary.at("comparison");
  const Elo elo = elo_from(match);
  return elo.is_conclusive() &&
         elo.estimate * (rating_of(match.at("a")) - rating_of(match.at("b"))) < 0;
}

std::string run_text(const Json& summary) {
  const Json match = summary.value("comparison", Json());
  if (!match.is_object()) {
    return arms_text(summary);
  }
  return fmt::format(
      "Verdict{}: {}\n{}\n{}\n\n{}{}",
      has_status(summary, RunStatus::finished) ? "" : " at the latest comparison",
      summary.value("verdict_text", ""), certainty(elo_from(match), match.value("a", "")),
      one_seed_caveat, arms_text(summary),
      winner_rates_lower(summary)
          ? "The winner rates lower: it does better against this opponent than against others.\n"
          : "");
}

std::string study_text(const Json& summary) {
  return fmt::format("Verdict{}: {}\n\n{}{}\n\n{}{}\n\n{}{}",
                     has_status(summary, RunStatus::finished) ? "" : " so far",
                     summary.value("verdict_text", ""), aligned(comparison_table(summary)),
                     comparison_note(summary), aligned(rating_table(summary)), scale_note(),
                     aligned(arm_table(summary)), arm_note(summary));
}

}  // namespace

std::string summary_text(const Json& summary) {
  return caveat_lines(summary.value("caveats", std::vector<std::string>())) +
         (summary.contains("seeds") ? study_text(summary) : run_text(summary)) +
         lines("Warning: ", warnings_besides_caveats(summary));
}

std::string findings_text(const Json& summary) {
  const auto findings = summary.value("findings", std::vector<std::string>());
  return findings.empty() || summary.contains("seeds")
             ? ""
             : "\nAll that the latest comparison found:\n" + lines("  ", findings);
}

std::string command_to_type(std::string_view arguments) {
  const char* launcher = std::getenv("C4LAB_COMMAND");
  return fmt::format("{} {}", launcher != nullptr ? shell_word(launcher) : "c4lab", arguments);
}

std::string next_steps(const Json& summary, const std::filesystem::path& folder) {
  if (has_status(summary, RunStatus::stopped)) {
    return fmt::format("Stopped and saved. Go on with: {}\n",
                       command_to_type("resume " + shell_word(folder)));
  }
  std::string text = "\n";
  if (const Json arms = arms_of(summary); has_status(summary, RunStatus::finished)) {
    const std::string verdict = summary.value("verdict", inconclusive);
    const std::string arm = verdict == inconclusive ? arms.begin().key() : verdict;
    const bool is_alone = !summary.contains("arms");
    text += fmt::format("Play against {}: {}\n", is_alone ? "it" : arm,
                        command_to_type("play " + shell_word(is_alone ? folder : folder / arm)));
  }
  return text + fmt::format("Report: {}\n", (folder / report_file_name).string());
}

}  // namespace c4
