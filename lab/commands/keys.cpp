#include "lab/commands/command.hpp"
#include "lab/config/options.hpp"

namespace c4 {

extern Command keys_command() {
  const auto list = [](Context& /*context*/) {
    Json keys;
    for (const Option& option : all_options()) {
      keys[option.key] = {
          {"default", option.write(Config())}, {"accepts", option.accepts}, {"help", option.help}};
    }
    return Reply{keys, key_reference()};
  };
  return {.name = "keys",
          .help = "List the config keys",
          .examples = {"keys"},
          .run = list,
          .boards = BoardScope::none};
}

}  // namespace c4
