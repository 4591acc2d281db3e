#include "lab/output/report/champions.hpp"

#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// Each champion's wins in 400 games against each earlier one.
ChampionTable table_of(const std::vector<std::vector<std::uint64_t>>& wins) {
  std::vector<DiagnosisRow> rows;
  for (const std::vector<std::uint64_t>& own : wins) {
    DiagnosisRow row{.spent = {.games = 1000 * rows.size()}};
    for (std::size_t i = 0; i < own.size(); ++i) {
      row.diagnosis.against_earlier_champions.push_back(
          {1000 * i, {.wins = own[i], .losses = 400 - own[i]}});
    }
    rows.push_back(row);
  }
  return champion_table(rows);
}

TEST(ChampionTable, NamesACircle) {
  const ChampionTable table = table_of({{}, {300}, {100, 300}});
  EXPECT_EQ(table.rows, (Rows{{"Champion", "After games", "v 1", "v 2"},
                              {"1", "0", "", ""},
                              {"2", "1,000", "75", ""},
                              {"3", "2,000", "▼ 25", "75"}}));
  EXPECT_THAT(table.note, HasSubstr("champion 1 beats 3, 3 beats 2, and 2 beats 1"));
}

TEST(ChampionTable, TellsDeclineAndLuckFromACircle) {
  EXPECT_THAT(table_of({{}, {300}, {100, 50}}).note, HasSubstr("went back at times"));
  EXPECT_THAT(table_of({{}, {300}, {180, 300}}).note, HasSubstr("No champion clearly loses"));
  EXPECT_TRUE(table_of({{}}).rows.empty());
}

}  // namespace
}  // namespace c4
