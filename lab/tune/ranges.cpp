#include "lab/tune/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lab/config/draft.hpp"
#include "lab/config/expand.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

/// Checks the value too.
std::string as_written_back(const Setting& value) {
  Draft draft;
  draft.apply(value);
  const Option& option = option_named(value.key);
  if (option.is_run_wide ||
      contains(std::array{"seed", "budget.times", "compare.against"}, value.key)) {
    draft.refuse({value.key}, "this is no part of a method, so it cannot be tuned");
  }
  return option.write(draft.config());
}

/// Empty unless they are two numbers.
std::optional<NumberRange> numbers_between(std::span<const std::string> texts,
                                           const Option& option) {
  const std::optional<double> low = as_number(texts.front());
  const std::optional<double> high = as_number(texts.back());
  if (texts.size() != 2 || !low || !high) {
    return std::nullopt;
  }
  // Such a key as genetic.cull is a count from 1 up. An argument is one if it is written as one.
  const bool is_count = is_argument(option.key)
                            ? Json::parse(texts[0], nullptr, false).is_number_integer() &&
                                  Json::parse(texts[1], nullptr, false).is_number_integer()
                            : *high >= 1;
  return NumberRange{
      .low = *low, .high = *high, .is_whole = option.range ? option.range->is_whole : is_count};
}

/// The value at that share of the way through the range. Above 0, equal steps are equal factors.
double value_at(double share, const NumberRange& range) {
  if (range.low >= 0.9 && range.high < 1) {  // what matters is how far it is from 1
    const double gap = value_at(1 - share, {.low = 1 - range.high, .high = 1 - range.low});
    return std::clamp(as_number(fmt::format("{:.10f}", 1 - gap)).value(), range.low, range.high);
  }
  const double margin = range.is_whole ? 0.5 : 0;
  const double low = range.low - margin;
  const double high = range.high + margin;
  return range.nearest(low > 0 ? low * std::pow(high / low, share) : std::lerp(low, high, share));
}

}  // namespace

std::vector<Setting> draw_values(const Setting& range, int trials, Rng rng) {
  if (!range.is_list || range.values.size() < 2 || range.values.size() > max_arms) {
    throw InputError(
        "{}: tune.{} needs the two ends of a range, as in [0.001, 0.1], or a list of 2 to {} "
        "choices",
        range.where, range.key, max_arms);
  }
  const std::vector choices = mapped(sweep(std::vector<ArmOutline>(1), range),
                                     [](const ArmOutline& one) { return one.swept.front(); });
  const std::vector<std::string> texts = mapped(choices, as_written_back);
  const std::optional<NumberRange> numbers = numbers_between(texts, option_named(range.key));
  if (numbers && numbers->low >= numbers->high) {
    throw InputError("{}: the range of {} must go from a lower value to a higher one", range.where,
                     range.key);
  }
  std::vector<int> slices(trials);
  std::iota(slices.begin(), slices.end(), 0);
  rng.pick_to_front(slices, slices.size());
  return mapped(slices, [&](int slice) {
    const double share = (slice + rng.uniform()) / trials;
    return numbers
               ? Setting{.key = range.key,
                         .values = {fmt::to_string(value_at(share, *numbers))},
                         .where = range.where}
               : choices.at(static_cast<std::size_t>(share * static_cast<double>(choices.size())));
  });
}

}  // namespace c4
