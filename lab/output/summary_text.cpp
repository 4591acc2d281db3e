#include "lab/output/summary_text.hpp"

#include "lab/output/caveats.hpp"
#include "lab/output/findings.hpp"

namespace c4 {
namespace {

std::optional<Rating> rating_of(const ArmSummary& arm) {
  return arm.diagnosis ? arm.diagnosis->rating : std::nullopt;
}

std::string arms_text(std::span<const ArmSummary> arms) {
  std::string text;
  for (const ArmSummary& arm : arms) {
    const std::vector<std::string> sentences = arm_sentences(arm);
    text += sentences.front() + '\n' + lines("  ", std::span(sentences).subspan(1));
  }
  const bool is_rated =
      std::ranges::any_of(arms, [](auto& arm) { return rating_of(arm).has_value(); });
  return text + (is_rated ? scale_note() + '\n' : "");
}

bool winner_rates_lower(const Summary& summary) {
  const std::vector<ArmSummary>& arms = summary.seeds.front().arms;
  const ArmSummary* winner = find_named(arms, verdict_of(summary));
  const std::optional<Rating> own = winner != nullptr ? rating_of(*winner) : std::nullopt;
  return own && own->high && std::ranges::any_of(arms, [&](const ArmSummary& other) {
           return own->high < rating_of(other).value_or(Rating{}).low;
         });
}

/// The winner, or else the arm with the highest rating.
std::string best_arm(const Summary& summary) {
  const auto rating = [](const ArmOverSeeds& arm) {
    return arm.rating_range().value_or(Rating{}).estimate;
  };
  return verdict_of(summary) != inconclusive
             ? verdict_of(summary)
             : std::ranges::max_element(summary.arms, {}, rating)->name;
}

std::string run_text(const Summary& summary) {
  const NamedMatch* match = summary.only_match();
  if (match == nullptr) {
    return arms_text(summary.first_arms());
  }
  return fmt::format(
      "Verdict{}: {}\n{}\n{}\n\n{}{}",
      summary.status == RunStatus::finished ? "" : " at the latest comparison",
      headline_of(summary), certainty(match->result.elo, match->pair.a, match->pair.b),
      one_seed_caveat, arms_text(summary.first_arms()),
      winner_rates_lower(summary)
          ? "The winner rates lower: it does better against this opponent than against others.\n"
          : "");
}

std::string study_text(const Summary& summary) {
  const auto table = [](const Rows& rows, const std::string& note) {
    return rows.size() > 1 ? '\n' + aligned(rows) + note : "";
  };
  return fmt::format("Verdict{}: {}\n{}{}{}",
                     summary.status == RunStatus::finished ? "" : " so far", headline_of(summary),
                     table(comparison_table(summary.comparisons), comparison_note(summary) + '\n'),
                     table(rating_table(summary), scale_note() + '\n'),
                     table(arm_table(summary), arm_note(summary)));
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
  std::string text =
      fmt::format("{}, at {:.0f}% of {}", run_status_names.of(summary.status),
                  std::floor(100 * summary.share_used), summary.plan.base.budget.describe());
  const std::vector<SeedState>& seeds = summary.seeds;
  text += seeds.size() > 1 ? " for each of " + counted(seeds.size(), "seed") : "";
  text += summary.seconds_left
              ? fmt::format(", with about {} left", rough_duration(*summary.seconds_left))
              : "";
  std::vector<std::string> jobs;
  for (const SeedState& seed : seeds) {
    for (const ArmSummary& job : seed.arms) {
      if (job.status == RunStatus::running && summary.plan.is_study()) {
        jobs.push_back(
            fmt::format("{} at {:.0f}%", job.folder().string(), std::floor(100 * job.share_used)));
      }
    }
  }
  return text + (jobs.empty() ? "" : ". In hand: " + listed(jobs)) +
         (summary.error.empty() ? "" : ": " + summary.error);
}

std::string summary_text(const Summary& summary) {
  return summary.plan.is_study() ? study_text(summary) : run_text(summary);
}

std::string interim_text(const Summary& summary) {
  if (summary.plan.is_study()) {
    return "So far: " + headline_of(summary);
  }
  std::vector<std::string> clauses;
  double share = 1;
  for (const ArmOverSeeds& arm : summary.arms) {
    clauses.push_back(fmt::format("{} rates {}", arm.name,
                                  std::lround(arm.rating_range().value_or(Rating{}).estimate)));
    share = std::min(share, arm.share);
  }
  if (const NamedMatch* match = summary.only_match()) {
    clauses.push_back(fmt::format("{} scores {} of their match", match->pair.a,
                                  percent(match->result.all.score())));
  }
  return fmt::format("{}At {:.0f}% of the budget, {}.",
                     lines("Caveat: ", caveats_of(summary, CycleCount::still_to_come)), 100 * share,
                     listed(clauses));
}

std::string findings_text(const Summary& summary) {
  const std::vector<std::string> findings = findings_of(summary);
  return findings.empty() || summary.plan.is_study()
             ? ""
             : "\nAll that the latest comparison found:\n" + lines("  ", findings);
}

std::string next_steps(const Summary& summary, const fs::path& folder, const Context& context) {
  if (summary.status == RunStatus::stopped) {
    return fmt::format("Stopped and saved. Go on with: {}\n", context.call("resume", folder));
  }
  std::string text = "\n";
  if (summary.status == RunStatus::finished) {
    const bool is_alone = summary.plan.kind == RunKind::train;
    const std::string arm = is_alone ? "it" : best_arm(summary);
    text += fmt::format("Play against {}: {}\n", arm,
                        context.call("play", is_alone ? folder : folder / arm));
  }
  const fs::path report = folder / report_file_name;
  return fs::is_regular_file(report) ? text + fmt::format("Report: {}\n", report.string()) : text;
}

}  // namespace c4
