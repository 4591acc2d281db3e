#include "lab/output/summary_text.hpp"

#include "lab/output/caveats.hpp"
#include "lab/output/findings.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

std::optional<Rating> rating_of(const ArmSummary& arm) {
  return arm.diagnosis ? arm.diagnosis->rating : std::nullopt;
}

std::string arms_text(const Summary& summary) {
  std::string text;
  for (const ArmSummary& arm : summary.arms) {
    const std::vector<std::string> sentences = arm_sentences(arm);
    text += sentences.front() + '\n' + lines("  ", std::span(sentences).subspan(1));
  }
  const bool is_rated =
      std::ranges::any_of(summary.arms, [](auto& arm) { return rating_of(arm).has_value(); });
  return text + (is_rated ? scale_note() + '\n' : "");
}

bool winner_rates_lower(const Summary& summary) {
  const ArmSummary* winner = find_named(summary.arms, verdict_of(summary));
  const std::optional<Rating> own = winner != nullptr ? rating_of(*winner) : std::nullopt;
  return own && own->high && std::ranges::any_of(summary.arms, [&](const ArmSummary& other) {
           return own->high < rating_of(other).value_or(Rating{}).low;
         });
}

/// The winner, or else the arm with the highest rating.
std::string best_arm(const Summary& summary) {
  std::map<double, std::string> by_rating;
  for (const ArmSummary& arm : summary.arms) {
    const auto rating =
        summary.study ? find_named(summary.study->arms, arm.name)->rating_range() : rating_of(arm);
    by_rating.emplace(rating.value_or(Rating{}).estimate, arm.name);
  }
  return verdict_of(summary) != inconclusive ? verdict_of(summary) : by_rating.rbegin()->second;
}

std::string run_text(const Summary& summary) {
  const std::optional<NamedMatch>& match = summary.match;
  if (!match) {
    return arms_text(summary);
  }
  return fmt::format(
      "Verdict{}: {}\n{}\n{}\n\n{}{}",
      summary.status == RunStatus::finished ? "" : " at the latest comparison",
      headline_of(summary), certainty(match->result.elo, match->pair.a, match->pair.b),
      one_seed_caveat, arms_text(summary),
      winner_rates_lower(summary)
          ? "The winner rates lower: it does better against this opponent than against others.\n"
          : "");
}

std::string study_text(const Summary& summary) {
  const auto table = [](const Rows& rows, const std::string& note) {
    return rows.size() > 1 ? '\n' + aligned(rows) + note : "";
  };
  const StudyOutcome& study = *summary.study;
  return fmt::format("Verdict{}: {}\n{}{}{}",
                     summary.status == RunStatus::finished ? "" : " so far", headline_of(summary),
                     table(comparison_table(study.comparisons), comparison_note(study) + '\n'),
                     table(rating_table(study), scale_note() + '\n'),
                     table(arm_table(study), arm_note(study)));
}

}  // namespace

std::vector<std::string> arm_sentences(const ArmSummary& arm) {
  std::vector<std::string> sentences;
  const auto add = [&](const std::string& predicate) {
    sentences.push_back(fmt::format("{} {}.", sentences.empty() ? arm.name : "It", predicate));
  };
  const bool is_stale = arm.diagnosed_after && arm.diagnosed_after->games < arm.spent.games;
  if (is_stale) {
    add(fmt::format("was last measured at {:.0f}% of the budget, after {}",
                    std::floor(100 * arm.diagnosed_after->share_used),
                    counted(arm.diagnosed_after->games, "game")));
  }
  if (const std::optional<Rating> rating = rating_of(arm)) {
    add(describe(*rating));
  }
  if (arm.diagnosis) {
    add(describe_tactics(arm.diagnosis->habits));
    for (const NamedMatch& match : arm.diagnosis->against) {
      add(fmt::format("scored {} against {}", percent(match.result.all.score()), match.pair.b));
    }
  }
  add(fmt::format("{}trained on {}{} in {} ({} of processor time)", is_stale ? "has by now " : "",
                  counted(arm.spent.games, "game"),
                  arm.cycles ? " over " + counted(arm.cycles->count, arm.cycles->noun) : "",
                  rough_duration(arm.spent.train_seconds), rough_duration(arm.spent.cpu_seconds)));
  return sentences;
}

std::string describe_status(const Summary& summary) {
  double share = 0;
  for (const ArmSummary& arm : summary.arms) {
    share += arm.share_used / static_cast<double>(summary.arms.size());
  }
  std::string text = fmt::format(
      "{}, at {:.0f}% of {}", run_status_names.of(summary.status),
      std::floor(100 * (summary.study ? summary.study->share_used : share)), summary.budget);
  const auto seeds = summary.study ? std::span(summary.study->seeds) : std::span<const SeedState>();
  text += seeds.size() > 1 ? " for each of " + counted(seeds.size(), "seed") : "";
  text += summary.seconds_left
              ? fmt::format(", with about {} left", rough_duration(*summary.seconds_left))
              : "";
  std::vector<std::string> jobs;
  for (const SeedState& seed : seeds) {
    for (const auto& [folder, used] : seed.running_jobs) {
      jobs.push_back(fmt::format("{} at {:.0f}%", folder, std::floor(100 * used)));
    }
  }
  return text + (jobs.empty() ? "" : ". In hand: " + listed(jobs)) +
         (summary.error.empty() ? "" : ": " + summary.error);
}

std::string summary_text(const Summary& summary) {
  return summary.study ? study_text(summary) : run_text(summary);
}

std::string interim_text(const Summary& summary) { return "So far: " + headline_of(summary); }

std::string findings_text(const Summary& summary) {
  const std::vector<std::string> findings = findings_of(summary);
  return findings.empty() || summary.study || summary.is_one_arm
             ? ""
             : "\nAll that the latest comparison found:\n" + lines("  ", findings);
}

std::string next_steps(const Summary& summary, const Whereabouts& whereabouts,
                       const Context& context) {
  const fs::path& folder = whereabouts.folder;
  if (summary.status == RunStatus::stopped) {
    return fmt::format("Stopped and saved. Go on with: {}\n", context.call("resume", folder));
  }
  std::string text = "\n";
  if (summary.status == RunStatus::finished) {
    const bool is_alone = summary.kind == RunKind::train;
    const std::string arm = is_alone ? "it" : best_arm(summary);
    text += fmt::format("Play against {}: {}\n", arm,
                        context.call("play", is_alone ? folder : folder / arm));
  }
  return whereabouts.report ? text + fmt::format("Report: {}\n", whereabouts.report->string())
                            : text;
}

}  // namespace c4
