
#include <algorithm>
#include <limits>
#include <sstream>
#include <tuple>

#include "base/text.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

/// The name with no section left out, then one, and so on. Separators do not count.
std::vector<std::string> endings_of(const std::string& name) {
  std::vector<std::string> endings;
  std::istringstream sections(lower_case(name));
  for (std::string section; std::getline(sections, section, '.');) {
    std::erase_if(section, [](char letter) { return letter == '_' || letter == '-'; });
    endings.emplace_back();
    for (std::string& ending : endings) {
      ending += section;
    }
  }
  return endings;
}

std::size_t distance_to(const Option& option, const std::vector<std::string>& typed) {
  constexpr std::size_t per_letter = 4;
  constexpr std::size_t per_wrong_section = 5;
  std::vector<std::pair<std::string, std::size_t>> spellings;
  for (const std::string& ending : endings_of(option.key)) {
    spellings.emplace_back(ending, spellings.empty() ? 0 : 1);
  }
  for (const std::string& name : option.other_names) {
    spellings.emplace_back(endings_of(name).front(), 0);
  }
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (std::size_t dropped = 0; dropped < typed.size(); ++dropped) {
    for (const auto& [spelling, cost] : spellings) {
      least = std::min(least, (per_letter * edit_distance(typed[dropped], spelling)) +
                                  (per_wrong_section * dropped) + cost);
    }
  }
  return least;
}

}  // namespace

std::string nearest_key(const std::string& unknown) {
  const std::vector<std::string> typed = endings_of(unknown.substr(0, 100));
  // Of keys that are equally near, one in the same section is likelier, and then one that is a
  // single slip away.
  const std::string section = unknown.substr(0, unknown.find('.')) + '.';
  return std::ranges::min_element(
             all_options(), {},
             [&](const Option& option) {
               return std::tuple(distance_to(option, typed), !option.key.starts_with(section),
                                 edit_distance(unknown.substr(0, 100), option.key) > 1);
             })
      ->key;
}

}  // namespace c4
