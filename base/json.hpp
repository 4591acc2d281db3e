#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace c4 {

using Json = nlohmann::ordered_json;

/// The keys of both objects.
inline Json joined(Json first, const Json& second) {
  first.update(second);
  return first;
}

/// Ends in a newline. On one line, unless an indent is given.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// For a page's script element, which no string in it can then close.
inline std::string json_for_script(const Json& json) {
  return escaped(json_text(json), {{'<', "\\u003c"}});
}

}  // namespace c4
