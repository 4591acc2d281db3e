#include "cli/command.hpp"
#include "lab/config/options.hpp"

namespace c4::cli {
namespace {

int list_keys(const Arguments& arguments) {
  Json keys;
  for (const Option& option : all_options()) {
    keys[option.key] = {
        {"default", option.write(Config())}, {"accepts", option.accepts}, {"help", option.help}};
  }
  arguments.print(keys, key_reference());
  return 0;
}

}  // namespace

Command keys_command() {
  return {.name = "keys", .help = "List the config keys", .examples = {"keys"}, .run = list_keys};
}

}  // namespace c4::cli
