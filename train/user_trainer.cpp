#include "train/user_trainer.hpp"

#include <mutex>

#include "base/text.hpp"
#include "base/user_code.hpp"

namespace c4 {
namespace {

/// A number, true, false or none if it reads as one, and otherwise the text. Quotes within the text
/// make it one in any case.
Json plain_value(const std::string& text) {
  if (Json quoted = Json::parse(text, nullptr, false); quoted.is_string()) {
    return quoted;
  }
  const std::string word = lower_case(trimmed(text));
  if (word == "none" || word == "null") {
    return {};
  }
  if (Json value = Json::parse(word, nullptr, false); value.is_number() || value.is_boolean()) {
    return value;
  }
  return text.empty() ? text : codecs::text(codecs::longest_path).read({.values = {text}});
}

std::string argument_text(const Json& value) {
  if (value.is_array()) {
    return fmt::format("[{}]", fmt::join(mapped(value, argument_text), ", "));
  }
  if (value.is_string() && plain_value(value) != value) {
    return Json(value.dump()).dump();
  }
  return value.is_null() ? "none" : value.dump();
}

Option declare_argument(const std::string& key) {
  const std::string name = key.substr(argument_prefix.size());
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
  if (name.empty() || !std::ranges::all_of(name, fits)) {
    throw InputError("{} cannot be the name of a trainer's argument", quote(name));
  }
  const auto read = [=](ConfigParts& config, const Setting& setting) {
    Json& value = config.of<UserTrainerSettings>().arguments[name];
    if (key == members_key) {
      value = codecs::whole<int>(0, most_users_members).read(setting);
    } else if (setting.is_list) {
      value = mapped(setting.values, plain_value);
    } else {
      value = setting.values.empty() ? Json() : plain_value(setting.values.front());
    }
  };
  const auto write = [=](const ConfigParts& config) {
    const auto& arguments = config.of<UserTrainerSettings>().arguments;
    return arguments.contains(name) ? argument_text(arguments.at(name)) : "";
  };
  const auto unmet_by = [=](const ConfigParts& config) {
    const auto trainer = users_trainer(config);
    const bool takes_it = trainer ? contains(trainer->arguments, name)
                                  : config.of<UserTrainerSettings>().name.has_value();
    return takes_it ? "" : "trainer";
  };
  return {.key = key,
          .read = read,
          .write = write,
          .is_fixed = true,  // since its state may hold what the old value made
          .needs = {{"a trainer from Python that has this argument", unmet_by}}};
}

Workload users_workload(const ConfigParts& config) {
  const auto& arguments = config.of<UserTrainerSettings>().arguments;
  const int members = arguments.contains("members") ? arguments.at("members").get<int>() : 1;
  return {.members = members,
          .series = std::max(1, members / 2),
          .learning_is_off_by = members == 0 ? members_key : "",
          .may_sleep = true};
}

}  // namespace

std::shared_ptr<const UserTrainer> users_trainer(const ConfigParts& config) {
  return config.of<UserCode>().find<UserTrainer>(config.of<UserTrainerSettings>().name);
}

const Option& argument_option(std::string_view key) {
  static std::mutex mutex;
  static std::map<std::string, Option> declared;
  const std::scoped_lock lock(mutex);
  const std::string own(key);
  return declared.contains(own) ? declared.at(own) : declared[own] = declare_argument(own);
}

extern TrainerKind user_trainer() {
  return {.name = user_trainer_name,
          .method = "training",
          .manner = "by a class from Python",
          .champion = "A trainer that was written in Python chose it.",
          .size_key = members_key,
          .plots = {{.note = "The trainer logs this number itself."}},
          .workload = users_workload,
          .make = [](Population& population, const ConfigParts& config, Rng rng) {
            const auto trainer = users_trainer(config);
            if (!trainer) {
              throw InputError("a trainer from Python trains only in the process that has it");
            }
            return trainer->make(population, config, rng);
          }};
}

}  // namespace c4
