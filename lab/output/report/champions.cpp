#include "lab/output/report/champions.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/normal.hpp>

namespace c4 {
namespace {

/// The latest champion and those that it has played, earliest first.
class Champions {
 public:
  explicit Champions(std::span<const DiagnosisRow> diagnoses) {
    for (const DiagnosisRow& row : diagnoses) {
      if (&row == &diagnoses.back() ||
          contains(diagnoses.back().diagnosis.against_earlier_champions, row.spent.games,
                   &EarlierMatch::after_games)) {
        rows_.push_back(&row);
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::uint64_t games_of(std::size_t champion) const {
    return rows_[champion]->spent.games;
  }

  /// Null if they have not met.
  [[nodiscard]] const Tally* result(std::size_t later, std::size_t earlier) const {
    const auto& matches = rows_[later]->diagnosis.against_earlier_champions;
    const auto found = std::ranges::find(matches, games_of(earlier), &EarlierMatch::after_games);
    return found == matches.end() || found->tally.games() == 0 ? nullptr : &found->tally;
  }

  /// By more than luck would give in any cell of the table, with 95% confidence.
  [[nodiscard]] bool beats(std::size_t one, std::size_t other) const {
    const Tally* tally = result(std::max(one, other), std::min(one, other));
    if (tally == nullptr) {
      return false;
    }
    const auto pairs = static_cast<double>(size() * (size() - 1)) / 2;
    const double luck = quantile(boost::math::normal(), 1 - (0.025 / pairs)) * 0.5 /
                        std::sqrt(static_cast<double>(tally->games()));
    return (one > other ? tally->score() : 1 - tally->score()) > 0.5 + luck;
  }

 private:
  std::vector<const DiagnosisRow*> rows_;
};

std::string progress_of(const Champions& champions) {
  bool has_gone_back = false;
  for (std::size_t a = 0; a < champions.size(); ++a) {
    for (std::size_t b = 0; b < champions.size(); ++b) {
      has_gone_back |= a < b && champions.beats(a, b);
      for (std::size_t c = 0; c < champions.size(); ++c) {
        if (champions.beats(a, b) && champions.beats(b, c) && champions.beats(c, a)) {
          return fmt::format(
              "Training went in a circle: champion {0} beats {1}, {1} beats {2}, and {2} beats "
              "{0}.",
              a + 1, b + 1, c + 1);
        }
      }
    }
  }
  return has_gone_back
             ? "Training went back at times, but no three champions beat each other in a circle."
             : "No champion clearly loses to an earlier one.";
}

}  // namespace

ChampionTable champion_table(std::span<const DiagnosisRow> diagnoses) {
  const Champions champions(diagnoses);
  if (champions.size() < 2) {
    return {};
  }
  Rows rows{{"Champion", "After games"}};
  for (std::size_t later = 0; later < champions.size(); ++later) {
    if (later > 0) {
      rows.front().push_back(fmt::format("v {}", later));
    }
    rows.push_back({std::to_string(later + 1), with_commas(champions.games_of(later))});
    for (std::size_t earlier = 0; earlier + 1 < champions.size(); ++earlier) {
      const Tally* tally = champions.result(later, earlier);
      rows.back().push_back(
          tally == nullptr ? ""
                           : fmt::format("{}{:.0f}", champions.beats(earlier, later) ? "▼ " : "",
                                         100 * tally->score()));
    }
  }
  return {.rows = rows,
          .note =
              "Each row is a champion's percentage of the points against earlier ones. ▼ marks a "
              "clear loss. " +
              progress_of(champions)};
}

}  // namespace c4
