#include "base/user_code.hpp"

#include "base/text.hpp"

namespace c4 {

std::string UserCode::add_any(const std::string& name, std::any thing) {
  things_.push_back(std::move(thing));
  return names_.emplace_back(unlike(names_, name));
}

std::optional<std::string> UserCode::name_for(const std::string& name) const {
  const auto without_digest = [](const std::string& own) { return own.substr(0, own.rfind('#')); };
  for (const auto found : {std::ranges::find(names_, without_arms_digest(name)),
                           std::ranges::find(names_, without_digest(name), without_digest),
                           std::ranges::find(names_, function_of(name), function_of)}) {
    if (found != names_.end()) {
      return *found;
    }
  }
  return std::nullopt;
}

const std::any* UserCode::find_any(const std::optional<std::string>& name) const {
  const std::optional<std::string> own = name ? name_for(*name) : std::nullopt;
  return own ? &things_[std::ranges::find(names_, *own) - names_.begin()] : nullptr;
}

std::string function_of(const std::string& name) {
  const std::size_t role = name.find('#');
  return role == std::string::npos
             ? name
             : name.substr(0, name.find_first_of("(#")) + name.substr(role, name.rfind('#') - role);
}

bool is_same_function(const std::string& one, const std::string& other) {
  const auto digest = [](const std::string& name) {
    const std::string end = name.substr(name.find_last_of("#/") + 1);
    return end.substr(0, end.find_first_of(" \""));  // without the number that it got, or a quote
  };
  // An empty digest or a checksum of code says nothing about a function's answers.
  const auto is_unknown = [](const std::string& text) {
    return text.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  // A trainer's is pyVERSION-CHECKSUM, and each version of Python compiles code in its own way.
  const auto python = [&](const std::string& name) {
    return digest(name).starts_with("py") ? digest(name).substr(0, digest(name).find('-')) : "";
  };
  return function_of(one) == function_of(other) &&
         (python(one) != python(other) || digest(one) == digest(other) || is_unknown(digest(one)) ||
          is_unknown(digest(other)));
}

}  // namespace c4
