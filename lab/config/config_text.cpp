#include <fmt/ranges.h>

#include "lab/config/options.hpp"

namespace c4 {
namespace {

/// Writes dotted keys as nested YAML. The keys of one section must come together.
struct NestedYaml {
  std::string text;
  std::string previous;

  void add(const std::string& key, const std::string& value) {
    std::string indent;
    std::size_t start = 0;
    for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', start)) {
      if (is_argument(key.substr(start))) {
        break;  // `trainer` has a value, and so cannot be a section too
      }
      if (!previous.starts_with(key.substr(0, dot + 1))) {
        text += fmt::format("{}{}:\n", indent, key.substr(start, dot - start));
      }
      indent += "  ";
      start = dot + 1;
    }
    text += fmt::format("{}{}: {}\n", indent, key.substr(start), value);
    previous = key;
  }
};

}  // namespace

std::string config_yaml(const Config& config) {
  NestedYaml yaml;
  for (const Option& option : options_of(training_plan(config).arms)) {
    yaml.add(option.key, option.write(config));
  }
  return yaml.text;
}

std::string plan_yaml(const Plan& plan) {
  if (plan.kind == RunKind::train) {
    return config_yaml(plan.base);
  }
  NestedYaml arms;
  for (const ArmPlan& arm : plan.arms) {
    for (const Option& option : options_of({&arm, 1})) {
      const std::string value = option.write(arm.config);
      if (option.key == "trainer" || value != option.write(plan.base)) {
        arms.add(fmt::format("arms.\"{}\".{}", arm.name, option.key), value);
      }
    }
  }
  return config_yaml(plan.base) + arms.text;
}

std::string key_reference() {
  std::string page =
      "# Config keys\n\n"
      "`c4lab keys` prints this page. [Configs](configs.md) explains how to write the values.\n"
      "One arm may set its own value for a key marked *arm*, as `arms.NAME.KEY`.\n"
      "`resume` can change any key that is not *fixed*.\n"
      "A key does nothing without what it *needs*, and setting it then gives a warning.\n\n"
      "| Key | Default | Accepts | Scope | Meaning | Needs |\n|---|---|---|---|---|---|\n";
  for (const Option& option : all_options()) {
    const std::vector<std::string> needs = mapped(option.needs, &Need::text);
    page += fmt::format("| `{}` | `{}` | {} | {}{} | {} | {} |\n", option.key,
                        option.write(Config()), option.accepts, option.is_run_wide ? "run" : "arm",
                        option.is_fixed ? ", fixed" : "", option.help, fmt::join(needs, "; "));
  }
  page += "\n## Defaults that depend on other keys\n\n";
  const auto list = [&](auto defaults) {
    for (const auto& [key, name, keys] : all_kinds()) {
      std::string line;
      for (const auto& [other_key, value] : keys->*defaults) {
        line += fmt::format(", `{}` is `{}`", other_key, value);
      }
      page += line.empty() ? "" : fmt::format("- With `{}: {}`{}.\n", key, name, line);
    }
  };
  list(&KindKeys::defaults);
  page +=
      "\n### From a trained model\n\nWith `network.from`, these take the place of the defaults "
      "above.\n\n";
  list(&KindKeys::defaults_from_a_model);
  return page;
}

}  // namespace c4
