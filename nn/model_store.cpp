// The part of model_file.hpp that the play page's engine does without.
#include <array>
#include <fstream>

#include "base/input_error.hpp"
#include "base/modules.hpp"
#include "base/text.hpp"
#include "nn/model_file.hpp"
#include "nn/onnx/module.hpp"

namespace c4 {

namespace {
constexpr std::size_t largest_file = std::size_t{512} << 20U;
}

const OnnxModule& onnx_module() {
  // Kept to itself, since Python's packages bring other builds of the same libraries.
  static const OnnxModule* const module =
      load_module<decltype(c4lab_onnx_module)>("onnx", RTLD_LOCAL)();
  return *module;
}

std::unique_ptr<Evaluator> make_graph_evaluator(const Model& model) {
  return onnx_module().make_evaluator(model);
}

Model load_onnx_model(const fs::path& path) {
  return {.architecture =
              onnx_module().decode(read_file(path, largest_file), {}, path.parent_path())};
}

std::string fingerprint_of(const Model& model) {
  Safetensors contents = model_contents(model);
  contents.metadata["format_version"] = model.architecture.is_a_users() ? "2" : "1";
  return read_safetensors(write_with_checksum(std::move(contents))).metadata["checksum"];
}

std::string encode_model(const Model& model) { return write_with_checksum(model_contents(model)); }

Model load_model(const fs::path& path) {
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

std::optional<BoardSize> board_of_file(const fs::path& path) {
  if (looks_like_safetensors(path)) {
    std::ifstream file(path, std::ios::binary);
    const auto metadata = metadata_in(file);
    return metadata.contains("architecture") ? std::optional(board_of_model(metadata))
                                             : std::nullopt;
  }
  return lower_case(path.extension().string()) == ".onnx"
             ? onnx_module().board_of(read_file(path, largest_file))
             : std::nullopt;
}

void save_model(const Model& model, const fs::path& path) {
  replace_file(path, encode_model(model));
}

}  // namespace c4
