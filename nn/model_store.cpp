// The part of model_file.hpp that the play page's engine does without.
#include <array>
#include <fstream>

#include "base/input_error.hpp"
#include "nn/model_file.hpp"

namespace c4 {

std::string encode_model(const Model& model) { return write_with_checksum(model_contents(model)); }

Model load_model(const fs::path& path) {
  constexpr std::size_t largest_file = std::size_t{512} << 20U;
  const std::string bytes = read_file(path, largest_file);
  try {
    Model model = decode_model(bytes);
    if (claims_checksum(bytes) && !has_right_checksum(bytes)) {
      throw InputError("the file is damaged: its checksum does not match");
    }
    return model;
  } catch (const InputError& error) {
    throw InputError("{}: {}", shown(path), error.what());
  }
}

bool looks_like_safetensors(const fs::path& path) {
  std::array<char, 9> start{};  // the header's length, whose last bytes are zero, and the header
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return start[7] == 0 && start[8] == '{';
}

void save_model(const Model& model, const fs::path& path) {
  replace_file(path, encode_model(model));
}

}  // namespace c4
