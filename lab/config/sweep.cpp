#include "lab/config/sweep.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/options.hpp"
#include "lab/store/run_folder.hpp"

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

/// "0_01", "64x64".
std::string label_of(const std::string& value) {
  std::string label;
  for (const char letter : value) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-') {
      label += letter;
    } else if (letter == '.' || letter == ',') {
      label += letter == '.' ? '_' : 'x';
    } else if (letter == '%') {
      label += "pc";
    }
  }
  return label;
}

enum class Naming : std::uint8_t { in_full, by_values, numbered };

std::string variant_name(const Variant& variant, Naming naming, std::size_t number) {
  std::string name = variant.family;
  for (const auto& [key, value] : variant.labels) {
    name += naming == Naming::in_full || name.empty() ? (name.empty() ? "" : "-") + key : "";
    name += '-' + value;
  }
  name.insert(0, name.starts_with(seed_folder_prefix) ? "with-" : "");
  const std::string ending = fmt::format("-{}", number);
  return naming == Naming::numbered ? name.substr(0, longest_arm_name - ending.size()) + ending
                                    : name;
}

}  // namespace

void name_variants(std::span<Variant> variants) {
  for (const Naming naming : {Naming::in_full, Naming::by_values, Naming::numbered}) {
    std::map<std::string, const Variant*> named;
    bool all_fit = true;
    for (std::size_t i = 0; i < variants.size(); ++i) {
      const std::string& name = variants[i].name = variant_name(variants[i], naming, i + 1);
      // A value that is listed twice keeps its one name, and is refused for that.
      const Variant& namesake = *named.emplace(name, &variants[i]).first->second;
      all_fit &= name.size() <= longest_arm_name && namesake.swept == variants[i].swept;
    }
    if (all_fit) {
      return;
    }
  }
}

bool Variant::agrees_with(const Variant& other) const {
  return std::ranges::all_of(swept, [&](const auto& entry) {
    return !other.swept.contains(entry.first) || other.swept.at(entry.first) == entry.second;
  });
}

std::vector<Variant> sweep(std::span<const Variant> variants, const Setting& values) {
  if (values.key.empty() || !values.is_list || values.values.empty()) {
    throw InputError("{}: a sweep lists the values of a key, as in sweep.learner.rate: [0.01, 0.1]",
                     values.where);
  }
  if (variants.size() * values.values.size() > max_arms) {
    throw InputError("{}: this sweep passes the limit of {} arms", values.where, max_arms);
  }
  std::vector<Variant> all;
  for (const Variant& variant : variants) {
    for (const std::string& value : values.values) {
      Variant& added = all.emplace_back(variant);
      added.draft.apply(one_value(values, value));
      if (option_named(values.key).is_run_wide) {
        added.draft.refuse({values.key}, "all arms share this key, so it cannot be swept");
      }
      added.labels.emplace_back(values.key.substr(values.key.rfind('.') + 1), label_of(value));
      added.swept[values.key] = option_named(values.key).write(added.draft.config());
    }
  }
  return all;
}

}  // namespace c4
