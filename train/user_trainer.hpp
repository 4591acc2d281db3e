#pragma once

#include <functional>
#include <map>
#include <string>

#include "train/trainer.hpp"

/// A trainer that a user has written as a class in Python.
namespace c4 {

inline constexpr std::string_view user_trainer_name = "python";

/// `trainer.NAME` is the key of the class's argument NAME.
inline constexpr std::string_view argument_prefix = "trainer.";
inline constexpr const char* members_key = "trainer.members";
inline constexpr int most_users_members = 10'000;

struct UserTrainerSettings {
  std::optional<std::string> name;  ///< in the call's UserCode
  std::map<std::string, Json> arguments;
};

struct UserTrainer {
  std::vector<std::string> arguments;  ///< that it takes
  /// Tries the class out with these arguments, and returns how many members it asks for.
  std::function<int(const ConfigParts& config)> members;
  std::function<std::unique_ptr<Trainer>(Population&, const ConfigParts& config, Rng)> make;
};

/// Null unless the config names one, and the call has brought it.
std::shared_ptr<const UserTrainer> users_trainer(const ConfigParts& config);

inline bool is_argument(std::string_view key) { return key.starts_with(argument_prefix); }

/// Any name has one. Throws InputError if no argument could have that name.
const Option& argument_option(std::string_view key);

}  // namespace c4
