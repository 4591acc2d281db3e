#include "lab/config/sweep.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/options.hpp"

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

/// "rate-0_01", "hidden-64x64".
std::string label_of(const std::string& key, const std::string& value) {
  std::string label = key.substr(key.rfind('.') + 1) + '-';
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

}  // namespace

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
      if (option_named(values.key).scope == Scope::run) {
        added.draft.refuse({values.key}, "all arms share this key, so it cannot be swept");
      }
      added.name += (added.name.empty() ? "" : "-") + label_of(values.key, value);
      added.swept[values.key] = option_named(values.key).write(added.draft.config());
    }
  }
  return all;
}

}  // namespace c4
