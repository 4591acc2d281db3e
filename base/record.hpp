#pragma once

#include <optional>

#include "base/json.hpp"

/// A type goes to JSON and back through one list of its keys:
///
///     void fields(auto& io, Is<Tally> auto& tally) { io.required("wins", tally.wins); }
///
/// A value may be a type with such a list, a vector of those, or optional, which is null if empty.
namespace c4 {

template <class Given, class Type>
concept Is = std::same_as<std::remove_const_t<Given>, Type>;

template <class Value>
concept Optional = std::same_as<Value, std::optional<typename Value::value_type>>;
template <class Value>
concept Vector = std::same_as<Value, std::vector<typename Value::value_type>>;

struct RecordWriter {
  Json json = Json::object();
  int first_column = 1;  ///< people count columns from 1, and Python from 0

  template <class Value>
  [[nodiscard]] Json write(const Value& value) const {
    if constexpr (requires(RecordWriter io) { fields(io, value); }) {
      RecordWriter io{.first_column = first_column};
      fields(io, value);
      return std::move(io.json);
    } else if constexpr (Optional<Value>) {
      return value ? write(*value) : Json();
    } else if constexpr (Vector<Value>) {
      return mapped(value, [this](const auto& item) { return write(item); });
    } else {
      return value;
    }
  }

  void required(std::string_view key, const auto& value) { json[key] = write(value); }
  /// Worked out from the others, and so never read.
  void derived(std::string_view key, const auto& value) { required(key, value); }
  /// Left out if it is empty. A record may lack it, and it then stays as it is.
  void maybe(std::string_view key, const auto& value) {
    if (Json item = write(value); !item.empty() && item != Json("")) {
      json[key] = std::move(item);
    }
  }
  /// The end of an interval, which is null if it is `open`.
  void bound(std::string_view key, double value, double open) {
    json[key] = value == open ? Json() : Json(value);
  }
  /// An optional whose keys stand among these. It is there if `key` is.
  void maybe_among(std::string_view /*key*/, const auto& value) {
    if (value) {
      fields(*this, *value);
    }
  }
  /// A vector as an object, with each item's `name` as its key.
  void by_name(std::string_view key, const auto& items) {
    for (const auto& item : items) {
      json[key][item.name] = write(item);
    }
  }
};

/// Throws Json::exception if the record is not of that form.
struct RecordReader {
  const Json& json;
  static constexpr int first_column = 1;

  template <class Value>
  static void read(const Json& json, Value& value) {
    if constexpr (requires(RecordReader io) { fields(io, value); }) {
      RecordReader io{json};
      fields(io, value);
    } else if constexpr (Optional<Value>) {
      json.is_null() ? value.reset() : read(json, value.emplace());
    } else if constexpr (Vector<Value>) {
      value.clear();
      for (const Json& item : json.get_ref<const Json::array_t&>()) {
        read(item, value.emplace_back());
      }
    } else {
      json.get_to(value);
    }
  }

  void required(std::string_view key, auto& value) const { read(json.at(key), value); }
  void derived(std::string_view /*key*/, const auto& /*value*/) const {}
  void maybe(std::string_view key, auto& value) const {
    if (json.contains(key)) {
      required(key, value);
    }
  }
  void bound(std::string_view key, double& value, double open) const {
    value = json.at(key).is_null() ? open : json[key].get<double>();
  }
  void maybe_among(std::string_view key, auto& value) {
    if (json.contains(key)) {
      fields(*this, value.emplace());
    }
  }
  void by_name(std::string_view key, auto& items) const {
    const Json named = json.value(key, Json::object());
    for (const auto& [name, item] : named.get_ref<const Json::object_t&>()) {
      read(item, items.emplace_back());
      items.back().name = name;
    }
  }
};

template <class Value>
Json record(const Value& value, int first_column = 1) {
  return RecordWriter{.first_column = first_column}.write(value);
}

template <class Value>
Value from_record(const Json& json) {
  Value value{};
  RecordReader::read(json, value);
  return value;
}

}  // namespace c4
