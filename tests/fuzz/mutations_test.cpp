#include "tests/fuzz/targets.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// One byte changed, a stretch dropped or doubled, or the end cut off.
std::string damaged(std::string input, Rng& rng) {
  constexpr std::string_view letters = "0123456789-.,:e[]{}\"";
  const std::size_t place = rng.below(input.size());
  const std::size_t length = 1 + rng.below(8);
  switch (rng.below(5)) {
    case 0:
      return input.replace(place, 1, 1, static_cast<char>(rng.below(256)));
    case 1:
      return input.replace(place, 1, 1, letters[rng.below(letters.size())]);
    case 2:
      return input.erase(place, length);
    case 3:
      return input.insert(place, input.substr(place, length));
    default:
      return input.substr(0, place);
  }
}

// A short, seeded stand-in for scripts/fuzz.
TEST(Parsers, TakeTheirSamplesAndReadOrRefuseDamagedOnes) {
  for (const fuzz::Parser& parser : fuzz::parsers()) {
    SCOPED_TRACE(parser.name);
    Rng rng(1);
    int refused = 0;
    for (const std::string& sample : parser.samples()) {
      EXPECT_TRUE(parser.accepts(sample)) << sample.substr(0, 80);
      for (int trial = 0; trial < (parser.opens_a_run ? 10 : 40); ++trial) {
        refused += parser.accepts(damaged(sample, rng)) ? 0 : 1;
      }
    }
    EXPECT_TRUE(refused > 0 || parser.opens_a_run);
  }
}

}  // namespace
}  // namespace c4
