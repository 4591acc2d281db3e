#pragma once

#include <functional>
#include <memory>
#include <string>

#include "arena/players/player_spec.hpp"

namespace c4 {

/// The players that need no file.
std::vector<std::string> built_in_names();
std::string player_help();

/// `best`, whatever files have that name.
Model shipped_model();

/// A classical player or a built-in model, whatever files have its name.
PlayerSpec built_in_player(const std::string& name);

/// Null if none has this name.
std::shared_ptr<const Model> built_in_model(const std::string& name);

using FindModel = std::function<std::shared_ptr<const Model>(const std::string& name)>;

/// The options begin after `colon`, which may be npos. Throws InputError for an unknown one.
PlayerSpec read_player(const std::string& name, std::size_t colon, const FindModel& find);

}  // namespace c4
