#include <crc32c/crc32c.h>
#include <fmt/format.h>

#include "base/json.hpp"
#include "nn/safetensors.hpp"

namespace c4 {
namespace {

constexpr std::size_t header_start = 8;
constexpr std::string_view metadata_opening = R"({"__metadata__":{)";
constexpr std::size_t metadata_start = header_start + metadata_opening.size();
constexpr std::string_view checksum_key = R"("checksum":")";
constexpr std::size_t checksum_digits = 8;

std::string checksum_of(std::string_view bytes, std::size_t key) {
  const std::string_view before = bytes.substr(metadata_start, key - metadata_start);
  const std::string_view after = bytes.substr(key + checksum_key.size() + checksum_digits);
  return fmt::format(
      "{:08x}", crc32c::Extend(crc32c::Crc32c(before.data(), before.size()),
                               reinterpret_cast<const std::uint8_t*>(after.data()), after.size()));
}

}  // namespace

std::string write_with_checksum(Safetensors contents) {
  contents.metadata["checksum"] = std::string(checksum_digits, '0');
  std::string bytes = write_safetensors(contents);
  const std::size_t key = bytes.find(checksum_key);
  bytes.replace(key + checksum_key.size(), checksum_digits, checksum_of(bytes, key));
  return bytes;
}

bool has_right_checksum(std::string_view bytes) {
  const std::size_t key = bytes.find(checksum_key, metadata_start);
  return key != std::string_view::npos &&
         key + checksum_key.size() + checksum_digits <= bytes.size() &&
         bytes.substr(key + checksum_key.size(), checksum_digits) == checksum_of(bytes, key);
}

bool claims_checksum(std::string_view bytes) {
  std::uint64_t length = 0;
  bytes.copy(reinterpret_cast<char*>(&length), sizeof length);
  const std::string_view header = bytes.substr(header_start, length);
  return header.find(checksum_key) != std::string_view::npos &&
         header.starts_with(SortedJson::parse(header).dump());
}

}  // namespace c4
