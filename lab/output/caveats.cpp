#include "lab/output/caveats.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/output/findings.hpp"

namespace c4 {
namespace {

using Sentences = std::vector<std::string>;
using Seeds = std::span<const SeedResult>;

/// One arm may have so many times the share of another, and still count as its equal.
constexpr double fair_ratio = 1.15;

SeedResult results_of(const std::string& arm, Seeds seeds) {
  SeedResult results;
  for (const SeedResult& seed : seeds) {
    if (const ArmSummary* result = find_named(seed, arm)) {
      results.push_back(*result);
    }
  }
  return results;
}

void add_collapses(Sentences& all, std::span<const ArmPlan> arms, Seeds seeds) {
  std::map<std::string, Sentences> arms_by_count;
  for (const ArmPlan& arm : arms) {
    const auto results =
        mapped(results_of(arm.name, seeds), [](auto& one) { return one.diagnosis->habits; });
    const auto count = std::ranges::count_if(results, &Habits::is_collapsed);
    if (count > 0 && seeds.size() == 1) {
      all.push_back(*collapse_caveat(arm.name, results.front(), arms.size() > 1));
    } else if (count > 0) {
      arms_by_count[fmt::format("{} of {}", count, counted(results.size(), "seed"))].push_back(
          arm.name);
    }
  }
  for (const auto& [count, names] : arms_by_count) {
    all.push_back(
        fmt::format("{} collapsed into one column in {}. A comparison with {} means little.",
                    listed(names), count, names.size() == 1 ? "it" : "them"));
  }
}

void add_trainers_own(Sentences& all, std::span<const ArmPlan> arms, Seeds seeds) {
  for (const TrainerKind& trainer : trainers().kinds) {
    std::vector<CyclesDone> done;
    for (const auto& [name, config] : arms) {
      const auto counts = mapped(results_of(name, seeds), &ArmSummary::cycles_when_compared);
      if (config.trainer == trainer.name && !counts.empty()) {
        done.push_back({name, &config, std::ranges::min(counts), std::ranges::max(counts)});
      }
    }
    if (trainer.cycle && trainer.cycle->caveats != nullptr) {
      append(all, trainer.cycle->caveats(done));
    }
  }
}

/// What an arm spent in all the seeds in which its rival has a result too.
struct Cost {
  double games = 0;
  double train_seconds = 0;
  double cpu_seconds = 0;
  bool is_on_gpu = false;
};

Cost cost_of(const std::string& arm, const std::string& rival, Seeds seeds) {
  Cost cost;
  for (const SeedResult& seed : seeds) {
    if (contains(seed, arm, &ArmSummary::name) && contains(seed, rival, &ArmSummary::name)) {
      const ArmSummary& result = *find_named(seed, arm);
      cost.games += static_cast<double>(result.spent.games);
      cost.train_seconds += result.spent.train_seconds;
      cost.cpu_seconds += result.spent.cpu_seconds;
      cost.is_on_gpu |= result.is_on_gpu();
    }
  }
  return cost;
}

/// How many times its rival's compute an arm had, in the unit of their budget.
struct Ratio {
  double times = 1;
  const char* of = "";
};

Ratio seconds_ratio(const Cost& own, const Cost& rival) {
  // A processor's clock does not see a card's work.
  return own.is_on_gpu ? Ratio{own.train_seconds / rival.train_seconds, "much training time"}
                       : Ratio{own.cpu_seconds / rival.cpu_seconds, "much processor time"};
}

/// Empty unless the first arm had more than so many times the compute of the second.
std::optional<Ratio> excess(const Cost& own, const Cost& rival, const Budget& budget,
                            double times) {
  const Ratio seconds = seconds_ratio(own, rival);
  if (budget.time || budget.cpu) {
    return seconds.times > fair_ratio * times ? std::optional(seconds) : std::nullopt;
  }
  if (own.games > fair_ratio * times * rival.games) {
    return Ratio{own.games / rival.games, "many games"};
  }
  // Whoever asks for equal games accepts that they cost somewhat different times.
  return seconds.times > 2 * times && own.cpu_seconds > 1 ? std::optional(seconds) : std::nullopt;
}

const Config& config_of(std::span<const ArmPlan> arms, const std::string& name) {
  return std::ranges::find(arms, name, &ArmPlan::name)->config;
}

void add_unequal_batches(Sentences& all, std::span<const ArmPlan> arms, Seeds seeds) {
  Sentences unequal;
  for (const auto& [a, b] : compared_arms(arms)) {
    const std::int64_t of_a = config_of(arms, a).games_at_once();
    const std::int64_t of_b = config_of(arms, b).games_at_once();
    const Budget& budget = config_of(arms, a).budget;
    if ((budget.time || budget.cpu) && cost_of(a, b, seeds).is_on_gpu &&
        cost_of(b, a, seeds).is_on_gpu &&
        static_cast<double>(std::max(of_a, of_b)) >
            fair_ratio * static_cast<double>(std::min(of_a, of_b))) {
      unequal.push_back(fmt::format("{} played {} at once and {} {}", a, counted(of_a, "game"), b,
                                    with_commas(of_b)));
    }
  }
  if (!unequal.empty()) {
    all.push_back(fmt::format(
        "Batches were unequal: {}. A GPU takes little longer over a large batch, so equal time is "
        "more games for it. Set each arm's series.games to make them equal.",
        listed(unequal)));
  }
}

void add_unequal_compute(Sentences& all, std::span<const ArmPlan> arms, Seeds seeds) {
  Sentences planned;
  Sentences unplanned;
  for (const auto& [a, b] : compared_arms(arms)) {
    for (const auto& [name, rival_name] : {std::pair(a, b), std::pair(b, a)}) {
      const Cost own = cost_of(name, rival_name, seeds);
      const Cost rival = cost_of(rival_name, name, seeds);
      const Budget& budget = config_of(arms, name).budget;
      const double due =
          config_of(arms, name).budget_times / config_of(arms, rival_name).budget_times;
      if (own.is_on_gpu && !rival.is_on_gpu) {
        unplanned.push_back(fmt::format("{} had a GPU, unlike {}", name, rival_name));
      } else if (const auto more = excess(own, rival, budget, 1);
                 more && own.is_on_gpu == rival.is_on_gpu) {
        (excess(own, rival, budget, due) ? unplanned : planned)
            .push_back(fmt::format("{} had {:.2f} times as {} as {}", name, more->times, more->of,
                                   rival_name));
      }
    }
  }
  if (!planned.empty()) {
    all.push_back(fmt::format("Compute was unequal, as budget.times asks: {}.", listed(planned)));
  }
  if (!unplanned.empty()) {
    all.push_back(
        fmt::format("Compute was unequal: {}. On the CPU, a budget.cpu that lasts for many steps "
                    "makes it equal.",
                    listed(unplanned)));
  }
}

void add_look_ahead(Sentences& all, std::span<const ArmPlan> arms, Seeds seeds) {
  Sentences helped;
  Sentences unaided;
  const auto note = [&](const ArmPair& pair, bool helps_a, bool helps_b) {
    for (const auto& [name, is_helped] : {std::pair(pair.a, helps_a), std::pair(pair.b, helps_b)}) {
      Sentences& group = is_helped ? helped : unaided;
      if (helps_a != helps_b && !contains(group, name)) {
        group.push_back(name);
      }
    }
  };
  const auto helps = [&](const std::string& arm) {
    return config_of(arms, arm).learner().looks_ahead();
  };
  for (const ArmPair& pair : compared_arms(arms)) {
    note(pair, helps(pair.a), helps(pair.b));
  }
  for (const ArmSummary& arm : std::views::join(seeds)) {
    for (const NamedMatch& match : arm.diagnosis->against) {
      note({arm.name, match.pair.b}, arm.looks_ahead(),
           match.b_looks_ahead.value_or(arm.looks_ahead()));
    }
  }
  if (!helped.empty()) {
    all.push_back(look_ahead_caveat(helped, unaided));
  }
}

void add_forfeits(Sentences& all, Seeds seeds) {
  std::map<std::string, std::uint64_t> by_opponent;
  for (const ArmSummary& arm : std::views::join(seeds)) {
    for (const NamedMatch& match : arm.diagnosis->against) {
      by_opponent[match.pair.b] += match.result.forfeited.value_or(Tally()).wins;
    }
  }
  for (const auto& [name, games] : by_opponent) {
    if (games > 0) {
      all.push_back(fmt::format("{} lost {} because it hung, crashed or moved illegally.", name,
                                counted(games, "game")));
    }
  }
}

}  // namespace

Sentences caveats(std::span<const ArmPlan> arms, Seeds seeds, CycleCount cycles) {
  Sentences all = idle_difference_caveats(arms);
  add_collapses(all, arms, seeds);
  if (cycles == CycleCount::counted) {
    add_trainers_own(all, arms, seeds);
  }
  add_unequal_compute(all, arms, seeds);
  add_unequal_batches(all, arms, seeds);
  add_look_ahead(all, arms, seeds);
  add_forfeits(all, seeds);
  return all;
}

Sentences caveats_of(const Summary& summary, CycleCount cycles) {
  const auto& [arms, seeds] = std::tie(summary.plan.arms, summary.seeds);
  if (arms.size() == 1) {
    SeedResult latest = seeds.front().arms;
    std::erase_if(latest, [](const ArmSummary& arm) { return !arm.diagnosis; });
    return caveats(arms, {&latest, 1}, cycles);
  }
  const std::vector<Standing>& stages = seeds.front().stages;
  std::map<std::size_t, std::set<std::string>, std::greater<>> arms_by_stage;
  for (const ArmPlan& arm : arms) {
    arms_by_stage[stages.size() - 1].insert(arm.name);
  }
  for (const ArmPair& pair : compared_arms(arms)) {
    arms_by_stage[leading_stage(seeds, pair)].insert({pair.a, pair.b});
  }
  Sentences all;
  for (const auto& entry : arms_by_stage) {
    const std::size_t stage = entry.first;
    const auto results = mapped(seeds, [&](const SeedState& seed) {
      SeedResult result = seed.stages[stage].arms;
      std::erase_if(result,
                    [&](const ArmSummary& arm) { return !entry.second.contains(arm.name); });
      return result;
    });
    const double share = stages[stage].share;
    for (const std::string& caveat : caveats(arms, results, cycles)) {
      if (!contains(all, caveat)) {
        all.push_back(share < 1 ? fmt::format("At {} of the budget: {}", share_text(share), caveat)
                                : caveat);
      }
    }
  }
  return all;
}

std::optional<std::string> collapse_caveat(std::string_view name, const Habits& habits,
                                           bool is_compared) {
  if (!habits.is_collapsed()) {
    return std::nullopt;
  }
  return fmt::format(
      "{} has collapsed into one column: it plays column {} in {} of positions and blocks only {} "
      "of threats.{}",
      name, habits.top_column() + 1, percent(habits.top_column_share()), percent(habits.blocks),
      is_compared ? " A comparison with it means little." : "");
}

std::string look_ahead_caveat(std::span<const std::string> helped,
                              std::span<const std::string> unaided) {
  return fmt::format(
      "Look-ahead helps {} but not {}. A model that looks ahead takes wins and blocks threats by "
      "the rules, whatever it has learned.",
      listed(helped), listed(unaided));
}

std::string fault_caveat(std::string_view name, const Faults& faults) {
  Sentences kinds;
  for (const auto& [count, what] :
       {std::pair(faults.hangs, "hung"), std::pair(faults.crashes, "crashed"),
        std::pair(faults.illegal_moves, "moved illegally")}) {
    if (count > 0) {
      kinds.push_back(fmt::format("{} {}", what, counted(count, "time")));
    }
  }
  return fmt::format("{} {}, and each counts against it. The first time, {}.", name, listed(kinds),
                     faults.example);
}

}  // namespace c4
