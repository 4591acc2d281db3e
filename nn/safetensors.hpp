#pragma once

#include <istream>
#include <map>
#include <string>
#include <string_view>

#include "nn/tensors.hpp"

namespace c4 {

/// The contents of a safetensors file of float32 tensors.
struct Safetensors {
  std::map<std::string, std::string> metadata;
  Tensors tensors;
};

std::string write_safetensors(const Safetensors& contents);

/// Throws InputError with what is wrong with the bytes.
Safetensors read_safetensors(std::string_view bytes);

/// Reads no more of the file than that. Empty unless it is a safetensors file.
std::map<std::string, std::string> metadata_in(std::istream& file);

// A `checksum` in a safetensors file's metadata: the CRC-32C of the metadata before that key and
// of every byte after its value.

std::string write_with_checksum(Safetensors contents);

bool has_right_checksum(std::string_view bytes);

/// Whether a file that read_safetensors() accepts has a checksum, and is laid out as we write it.
/// Another program that saves it again copies the checksum without keeping it true.
bool claims_checksum(std::string_view bytes);

}  // namespace c4
