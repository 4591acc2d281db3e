#pragma once

#include "lab/config/expand.hpp"

namespace c4 {

/// Expands, resolves and checks a config that has been read. Throws InputError, naming the key and
/// where it was set, unless the config can run.
Plan make_plan(const ConfigSource& source, RunKind kind);

/// The plan of a resolved config.
Plan read_plan(const std::string& yaml, std::string_view source);

}  // namespace c4
