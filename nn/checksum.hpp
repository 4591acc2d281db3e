#pragma once

#include <string>
#include <string_view>

#include "nn/safetensors.hpp"

/// A `checksum` in a safetensors file's metadata: the CRC-32C of the metadata before that key and
/// of every byte after its value.
namespace c4 {

std::string write_with_checksum(Safetensors contents);

bool has_right_checksum(std::string_view bytes);

/// Whether a file that read_safetensors() accepts has a checksum, and is laid out as we write it.
/// Another program that saves it again copies the checksum without keeping it true.
bool claims_checksum(std::string_view bytes);

}  // namespace c4
