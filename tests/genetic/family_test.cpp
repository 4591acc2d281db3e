#include "genetic/family.hpp"

#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// A family in which chance decides all, beside a record that forgets nothing.
struct Drift {
  static constexpr int size = 6;

  void live_a_generation() {
    const Rng rng = Rng(1).stream(family.generations());
    const std::vector<std::uint64_t> wins(size);
    const Ranking ranking{.members = rank_by_wins(wins, rng)};
    winner = family[ranking.members.front()].id;
    family.end_generation(
        {.ranking = ranking,
         .wins = wins,
         .replacements = plan_cull(ranking, 3, {.kind = SelectionKind::random}, rng.stream(1))},
        [&](const Lineage& child) { parents[child.id] = *child.parent; });
  }

  [[nodiscard]] std::vector<std::uint64_t> true_line() const {
    std::vector line{winner};
    while (parents.contains(line.back())) {
      line.push_back(parents.at(line.back()));
    }
    std::ranges::reverse(line);
    return line;
  }

  Family family{std::vector<Lineage>(size)};
  std::map<std::uint64_t, std::uint64_t> parents;
  std::uint64_t winner = 0;
};

TEST(Family, KeepsTheWinnersLineFromItsFounderInBoundedSpace) {
  Drift drift;
  for (const std::uint64_t generations : {1, 50, 700, 6000}) {
    while (drift.family.generations() < generations) {
      drift.live_a_generation();
    }
    const std::vector<std::uint64_t> truth = drift.true_line();
    const Json line = drift.family.file_contents()["ancestry"];
    EXPECT_EQ(line.front()["id"], truth.front());
    EXPECT_EQ(line.back()["id"], truth.back());
    for (const Json& ancestor : line) {
      EXPECT_EQ(ancestor["id"], truth.at(ancestor["depth"]));
    }
    EXPECT_GE(line.size(), std::min<std::size_t>(truth.size(), 128));
    EXPECT_LE(line.size(), Ancestry::most_in_a_line);
    EXPECT_LT(drift.family.save()["ancestry"].size(), 300U);
  }
}

TEST(Family, GoesOnFromWhatItSavedAndRefusesALoop) {
  Drift whole;
  Drift resumed;
  for (int generation = 0; generation < 30; ++generation) {
    resumed.family.load(whole.family.save());
    whole.live_a_generation();
    resumed.live_a_generation();
    ASSERT_EQ(resumed.family.save(), whole.family.save());
  }
  Json looped = whole.family.save();
  looped["ancestry"][0]["forebear"] = looped["ancestry"][1]["id"];
  EXPECT_THAT(refusal([&] { resumed.family.load(looped); }), HasSubstr("ancestry"));
}

}  // namespace
}  // namespace c4
