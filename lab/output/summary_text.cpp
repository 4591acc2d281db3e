#include "lab/output/summary_text.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/output/study_tables.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

std::string lines(std::string_view prefix, std::span<const std::string> sentences) {
  std::string text;
  for (const std::string& sentence : sentences) {
    text += fmt::format("{}{}\n", prefix, sentence);
  }
  return text;
}

std::string cost_of(const Json& arm) {
  const Spent spent = from_record<Spent>(arm);
  return fmt::format(
      "{}{} in {} ({} of processor time)", counted(spent.games, "game"),
      arm.contains("generations") ? " over " + counted(arm["generations"], "generation") : "",
      rough_duration(spent.train_seconds), rough_duration(spent.cpu_seconds));
}

std::optional<Rating> rating_of(const Json& arm) {
  const Json diagnosis = arm.value("diagnosis", Json());
  return diagnosis.contains("rating") ? std::optional(from_record<Rating>(diagnosis))
                                      : std::nullopt;
}

std::string arms_text(const Json& summary) {
  const Json arms = arms_of(summary);
  std::string text;
  for (const auto& [name, arm] : arms.items()) {
    const std::vector<std::string> sentences = arm_sentences(name, arm);
    text += sentences.front() + '\n' + lines("  ", std::span(sentences).subspan(1));
  }
  const bool is_rated =
      std::ranges::any_of(arms, [](const Json& arm) { return rating_of(arm).has_value(); });
  return text + (is_rated ? scale_note() + '\n' : "");
}

bool winner_rates_lower(const Json& summary) {
  const Json& match = summary.at("comparison");
  const std::string winner = summary.value("verdict", inconclusive);
  if (winner == inconclusive) {
    return false;
  }
  const std::string loser = match.at(match.at("a") == winner ? "b" : "a");
  const auto own = rating_of(summary.at("arms").at(winner));
  const auto other = rating_of(summary.at("arms").at(loser));
  return own && other && own->high && own->high < other->low;
}

/// The winner, or else the arm with the highest rating.
std::string best_arm(const Json& summary) {
  if (const std::string winner = summary.value("verdict", inconclusive); winner != inconclusive) {
    return winner;
  }
  std::map<double, std::string> by_rating;
  for (const auto& [name, arm] : summary.at("arms").items()) {
    by_rating.emplace(summary.contains("means") ? summary["means"].at(name).value("rating", 0.0)
                                                : rating_of(arm).value_or(Rating{}).estimate,
                      name);
  }
  return by_rating.rbegin()->second;
}

std::string run_text(const Json& summary) {
  const Json match = summary.value("comparison", Json());
  if (!match.is_object()) {
    return arms_text(summary);
  }
  return fmt::format(
      "Verdict{}: {}\n{}\n{}\n\n{}{}",
      has_status(summary, RunStatus::finished) ? "" : " at the latest comparison",
      summary.value("verdict_text", ""), certainty_of(match), one_seed_caveat, arms_text(summary),
      winner_rates_lower(summary)
          ? "The winner rates lower: it does better against this opponent than against others.\n"
          : "");
}

std::string study_text(const Json& summary) {
  const auto table = [](const Rows& rows, const std::string& note) {
    return rows.size() > 1 ? '\n' + aligned(rows) + note : "";
  };
  return fmt::format("Verdict{}: {}\n{}{}{}",
                     has_status(summary, RunStatus::finished) ? "" : " so far",
                     summary.value("verdict_text", ""),
                     table(comparison_table(summary), comparison_note(summary) + '\n'),
                     table(rating_table(summary), scale_note() + '\n'),
                     table(arm_table(summary), arm_note(summary)));
}

}  // namespace

std::vector<std::string> arm_sentences(const std::string& name, const Json& arm) {
  std::vector<std::string> sentences;
  const auto add = [&](const std::string& predicate) {
    sentences.push_back(fmt::format("{} {}.", sentences.empty() ? name : "It", predicate));
  };
  if (const std::optional<Rating> rating = rating_of(arm)) {
    add(describe(*rating));
  }
  if (arm.contains("diagnosis")) {
    add(describe_tactics(result_of(arm).habits));
    for (const Json& match : arm["diagnosis"].value("against", Json::array())) {
      add(fmt::format("scored {} against {}", percent(match.at("score")), match.value("b", "")));
    }
  }
  add("trained on " + cost_of(arm));
  return sentences;
}

std::string certainty_of(const Json& match) {
  return certainty(from_record<Elo>(match), match.value("a", ""), match.value("b", ""));
}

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
  if (has_status(summary, RunStatus::finished)) {
    const bool is_alone = !summary.contains("arms");
    const std::string arm = is_alone ? "it" : best_arm(summary);
    text += fmt::format("Play against {}: {}\n", arm,
                        command_to_type("play " + shell_word(is_alone ? folder : folder / arm)));
  }
  const Json& report = summary.at("report");
  return report.is_null() ? text : text + fmt::format("Report: {}\n", report.get<std::string>());
}

}  // namespace c4
