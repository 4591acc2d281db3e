#include "lab/output/findings.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

std::string evidence_of(const Comparison& comparison) {
  return counted(comparison.seeds, "seed") + at_share(comparison.share);
}

std::string study_headline(const Summary& study) {
  std::vector<Comparison> all;
  std::ranges::copy_if(study.comparisons, std::back_inserter(all), &Comparison::is_between_arms);
  if (std::ranges::none_of(all, [](const Judged& each) { return each.elo.has_value(); })) {
    return fmt::format("inconclusive: the first comparison comes when {} used {} of the budget.",
                       study.seeds.size() > 1 ? "two seeds have" : "the arms have",
                       share_text(std::min(1.0, stage_length(study.plan.base).amount / 100)));
  }
  if (const Comparison* only = study.only_comparison()) {
    return verdict_sentence(*only->elo, only->pair.a, only->pair.b, evidence_of(*only),
                            fmt::format(", by {:.0f} Elo on average over {}",
                                        std::abs(only->elo->estimate), evidence_of(*only)));
  }
  const std::size_t decided = all.size() - std::ranges::count(all, inconclusive, &Judged::verdict);
  const std::size_t seeds = std::ranges::min(all, {}, &Judged::seeds).seeds;
  const auto [earliest, latest] = std::ranges::minmax(all, {}, &Judged::share);
  const std::string count = fmt::format(
      "{} of {} found a winner, over {}{}{}{}", decided, counted(all.size(), "comparison"),
      seeds < study.seeds.size() ? fmt::format("at least {} of ", seeds) : "",
      counted(study.seeds.size(), "seed"), at_share(earliest.share),
      latest.share > earliest.share ? " or later" : "");
  return study.strongest == inconclusive
             ? count + ". Whether one arm beats all the others is inconclusive."
             : fmt::format("{} is the strongest of {} arms: {}.", study.strongest,
                           study.arms.size(), count);
}

}  // namespace

std::vector<std::string> findings_of(const Summary& summary) {
  std::vector<std::string> findings;
  if (summary.plan.is_study()) {
    for (const Comparison& each : summary.comparisons) {
      if (each.elo) {
        findings.push_back(fmt::format("{} against {} over {}: {}", each.pair.a, each.pair.b,
                                       evidence_of(each), describe(*each.elo)));
      }
    }
    return findings;
  }
  for (const ArmSummary& arm : summary.seeds.front().arms) {
    if (const std::optional<ArmDiagnosis>& found = arm.diagnosis) {
      if (found->rating) {
        findings.push_back(arm.name + ' ' + describe(*found->rating));
      }
      findings.push_back(arm.name + ' ' + describe(*found));
      findings.push_back(arm.name + ' ' + describe(found->habits));
      if (found->against_first_champion) {
        findings.push_back(
            describe(*found->against_first_champion, arm.name, "its first champion"));
      }
    }
  }
  if (const NamedMatch* match = summary.only_match()) {
    findings.push_back(describe(match->result, match->pair.a, match->pair.b));
  }
  return findings;
}

std::string verdict_of(const Summary& summary) {
  if (const NamedMatch* match = summary.only_match()) {
    return verdict(match->result.elo, match->pair.a, match->pair.b);
  }
  return summary.strongest;
}

std::string headline_of(const Summary& summary) {
  if (summary.plan.is_study()) {
    return study_headline(summary);
  }
  if (const NamedMatch* match = summary.only_match()) {
    return verdict_sentence(match->result, match->pair.a, match->pair.b);
  }
  const std::vector<std::string> findings = findings_of(summary);
  return findings.empty() ? "There has been no comparison yet." : findings.front() + '.';
}

}  // namespace c4
