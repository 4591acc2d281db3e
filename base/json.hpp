#pragma once

#include <cmath>
#include <concepts>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace c4 {

/// The library would cast a number that its type cannot hold. This throws instead.
template <class Value, class = void>
struct CheckedSerializer : nlohmann::adl_serializer<Value> {};

template <std::integral Whole>
  requires(!std::same_as<Whole, bool>)
struct CheckedSerializer<Whole> : nlohmann::adl_serializer<Whole> {
  template <class AnyJson>
  static void from_json(const AnyJson& json, Whole& value) {
    if (!fits(json)) {
      throw AnyJson::out_of_range::create(406, json.dump() + " is out of range", &json);
    }
    nlohmann::adl_serializer<Whole>::from_json(json, value);
  }

 private:
  template <class AnyJson>
  static bool fits(const AnyJson& json) {
    using Limits = std::numeric_limits<Whole>;
    if (json.is_number_unsigned()) {
      return std::in_range<Whole>(json.template get_ref<const std::uint64_t&>());
    }
    if (json.is_number_integer()) {
      return std::in_range<Whole>(json.template get_ref<const std::int64_t&>());
    }
    return !json.is_number_float() ||
           (json.template get<double>() >= static_cast<double>(Limits::min()) &&
            json.template get<double>() < std::ldexp(1, Limits::digits));
  }
};

template <template <class, class, class...> class Map>
using JsonWith = nlohmann::basic_json<Map, std::vector, std::string, bool, std::int64_t,
                                      std::uint64_t, double, std::allocator, CheckedSerializer>;

/// Keys stay in the order in which they were added.
using Json = JsonWith<nlohmann::ordered_map>;
using SortedJson = JsonWith<std::map>;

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
