#pragma once

#include <cstdint>

#include "tests/fuzz/targets.hpp"

/// The upgrades of what earlier releases stored. An input is the number of a file in tests/stored/,
/// and then the text of a config or the edits to a JSON file.
namespace c4::fuzz {

enum class OldFile : std::uint8_t { config, summary, metrics, matches, lineage, checkpoint };

std::vector<std::string> old_samples(OldFile kind);
void read_old_run(OldFile kind, const std::string& input);

template <OldFile Kind>
constexpr Parser old_run_parser(std::string_view name) {
  return {name, [] { return old_samples(Kind); },
          [](const std::string& input) { read_old_run(Kind, input); }, true};
}

}  // namespace c4::fuzz
