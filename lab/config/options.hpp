#pragma once

#include <span>
#include <string>

#include "base/keys/option.hpp"
#include "lab/config/config.hpp"

namespace c4 {

/// A trainer, a learner or a network, and the key that chooses it.
struct KindEntry {
  std::string key;
  std::string name;
  const KindKeys* keys = nullptr;
};

/// The defaults of one may choose a later one.
std::span<const KindEntry> all_kinds();

const Option& option_named(std::string_view key);

/// Keys of one section stand together.
std::span<const Option> all_options();

}  // namespace c4
