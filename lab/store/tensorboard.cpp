#include <crc32c/crc32c.h>

#include "lab/store/metrics_log.hpp"

namespace c4 {
namespace {

template <class Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7U) {
    bytes += static_cast<char>(number | 0x80U);
  }
  return bytes + static_cast<char>(number);
}

// Protocol buffers begin a field with its number times 8, plus the kind of its encoding. These are
// the fields of TensorBoard's Event, Summary and Summary.Value that scalars need.
constexpr char event_wall_time = (1 * 8) + 1;
constexpr char event_step = 2 * 8;
constexpr char event_file_version = (3 * 8) + 2;
constexpr char event_summary = (5 * 8) + 2;
constexpr char summary_value = (1 * 8) + 2;
constexpr char value_tag = (1 * 8) + 2;
constexpr char value_number = (2 * 8) + 5;

std::string sized(char field, const std::string& bytes) {
  return field + varint(bytes.size()) + bytes;
}

std::string with_checksum(const std::string& bytes) {
  constexpr std::uint32_t mask = 0xa282ead8;
  return bytes + bytes_of(std::rotr(crc32c::Crc32c(bytes), 15) + mask);
}

std::string event_record(double time, const std::string& fields) {
  const std::string event = event_wall_time + bytes_of(time) + fields;
  return with_checksum(bytes_of<std::uint64_t>(event.size())) + with_checksum(event);
}

std::string values_under(const std::string& tag, const Json& json) {
  if (json.is_number()) {
    return sized(summary_value, sized(value_tag, tag) + value_number + bytes_of(json.get<float>()));
  }
  std::string values;
  if (json.is_object()) {
    const std::string prefix = tag + '/';
    for (const auto& [key, inner] : json.items()) {
      values += values_under(prefix + key, inner);
    }
  }
  return values;
}

}  // namespace

std::string tensorboard_header(double time) {
  return event_record(time, sized(event_file_version, "brain.Event:2"));
}

std::string tensorboard_scalars(double time, std::uint64_t step, const std::string& group,
                                const Json& numbers) {
  return event_record(
      time, event_step + varint(step) + sized(event_summary, values_under(group, numbers)));
}

}  // namespace c4
