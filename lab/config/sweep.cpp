#include <algorithm>

#include "base/input_error.hpp"
#include "lab/config/expand.hpp"

namespace c4 {
namespace {

Setting one_value(const Setting& values, const std::string& value) {
  Setting setting{.key = values.key, .values = {value}};
  if (value.starts_with('[')) {
    setting = read_override(values.key + '=' + value).front();
  }
  setting.where = values.where;
  return setting;
}

/// "0_01", "64x64", "mlp-8".
std::string label_of(const std::string& value) {
  std::string label;
  for (const char letter : bare_name(value)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' ||
        (letter == '_' && value.find('#') != std::string::npos)) {
      label += letter;
    } else if (letter == '.' || letter == ',') {
      label += letter == '.' ? '_' : 'x';
    } else if (letter == '(' || letter == '=') {
      label += '-';
    } else if (letter == '%') {
      label += "pc";
    }
  }
  return label;
}

enum class Naming : std::uint8_t { in_full, by_values, numbered };

std::string variant_name(const ArmOutline& variant, Naming naming, std::size_t number) {
  std::string name = variant.family;
  for (const Setting& value : variant.swept) {
    const std::string key = value.key.substr(value.key.rfind('.') + 1);
    name += naming == Naming::in_full || name.empty() ? (name.empty() ? "" : "-") + key : "";
    name += '-' + label_of(fmt::to_string(fmt::join(value.values, ",")));
  }
  name.insert(0, name.starts_with(seed_folder_prefix) ? "with-" : "");
  const std::string ending = fmt::format("-{}", number);
  return naming == Naming::numbered ? name.substr(0, longest_arm_name - ending.size()) + ending
                                    : name;
}

}  // namespace

void name_variants(std::span<ArmOutline> variants) {
  for (const Naming naming : {Naming::in_full, Naming::by_values, Naming::numbered}) {
    std::map<std::string, const ArmOutline*> named;
    bool all_fit = true;
    for (std::size_t i = 0; i < variants.size(); ++i) {
      const std::string& name = variants[i].name = variant_name(variants[i], naming, i + 1);
      // A value that is listed twice keeps its one name, and is refused for that.
      const ArmOutline& namesake = *named.emplace(name, &variants[i]).first->second;
      all_fit &= name.size() <= longest_arm_name &&
                 std::ranges::equal(namesake.swept, variants[i].swept, {}, &Setting::values,
                                    &Setting::values);
    }
    if (all_fit) {
      return;
    }
  }
}

std::vector<ArmOutline> sweep(std::span<const ArmOutline> variants, const Setting& values) {
  if (values.key.empty() || !values.is_list || values.values.empty()) {
    throw InputError("{}: a sweep lists the values of a key, as in sweep.learner.rate: [0.01, 0.1]",
                     values.where);
  }
  if (variants.size() * values.values.size() > max_arms) {
    throw InputError("{}: this sweep passes the limit of {} arms", values.where, max_arms);
  }
  std::vector<ArmOutline> all;
  for (const ArmOutline& variant : variants) {
    for (const std::string& value : values.values) {
      all.emplace_back(variant).swept.push_back(one_value(values, value));
    }
  }
  return all;
}

}  // namespace c4
