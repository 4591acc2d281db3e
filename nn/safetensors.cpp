#include "nn/safetensors.hpp"

#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "base/input_error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

static_assert(std::endian::native == std::endian::little);

// A file is the header's length, the header in JSON, and the tensors' bytes.
using HeaderLength = std::uint64_t;
constexpr HeaderLength longest_header = 100'000'000;
constexpr const char* metadata_key = "__metadata__";

Tensor read_tensor(const std::string& name, const SortedJson& entry, std::string_view data) {
  if (entry.at("dtype") != "F32") {
    throw InputError("it is not a c4lab model: tensor {} is not float32", quote(name));
  }
  Tensor tensor{.shape = entry.at("shape")};
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (end > data.size()) {
    throw InputError("the file is cut short: tensor {} ends past its end", quote(name));
  }
  double bytes = sizeof(float);  // a double cannot wrap around
  for (const std::int64_t side : tensor.shape) {
    bytes *= static_cast<double>(side);
  }
  if (begin >= end || bytes != static_cast<double>(end - begin)) {
    throw InputError("the file is damaged: tensor {} does not match its shape", quote(name));
  }
  tensor.values.resize((end - begin) / sizeof(float));
  std::memcpy(tensor.values.data(), data.data() + begin, end - begin);
  return tensor;
}

Safetensors read_contents(const SortedJson& header, std::string_view data) {
  Safetensors contents;
  std::size_t claimed = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == metadata_key) {
      entry.get_to(contents.metadata);
    } else if (claimed <= data.size()) {
      contents.tensors[name] = read_tensor(name, entry, data);
      claimed += contents.tensors[name].values.size() * sizeof(float);
    }
  }
  if (claimed != data.size()) {
    throw InputError("the file is damaged: its size does not match its tensors");
  }
  return contents;
}

}  // namespace

std::string write_safetensors(const Safetensors& contents) {
  SortedJson header{{metadata_key, contents.metadata}};
  std::size_t size = 0;
  for (const auto& [name, tensor] : contents.tensors) {
    const std::size_t begin = std::exchange(size, size + std::span(tensor.values).size_bytes());
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, size}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // aligns the data
  const HeaderLength length = text.size();
  std::string bytes;
  bytes.reserve(sizeof length + length + size);
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  for (const auto& [name, tensor] : contents.tensors) {
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()),
                 std::span(tensor.values).size_bytes());
  }
  return bytes;
}

std::map<std::string, std::string> metadata_in(std::istream& file) try {
  HeaderLength length = 0;
  file.read(reinterpret_cast<char*>(&length), sizeof length);
  std::string header(length > longest_header ? 0 : length, ' ');
  file.read(header.data(), std::ssize(header));
  return SortedJson::parse(header).at(metadata_key);
} catch (const SortedJson::exception&) {
  return {};
}

Safetensors read_safetensors(std::string_view bytes) {
  HeaderLength length = 0;
  if (bytes.size() <= sizeof length) {
    throw InputError("the file is cut short or is not a model: it has {}",
                     counted(bytes.size(), "byte"));
  }
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > longest_header || !bytes.starts_with('{')) {
    throw InputError(
        "it is not a model file (models are in the safetensors format). Another program's network "
        "must be ONNX or TorchScript, with a name that ends in .onnx or .pt");
  }
  if (length > bytes.size()) {
    throw InputError("the file is cut short: it ends inside its header");
  }
  try {
    return read_contents(SortedJson::parse(bytes.substr(0, length)), bytes.substr(length));
  } catch (const SortedJson::exception&) {
    throw InputError("the file is damaged: its safetensors header cannot be read");
  }
}

}  // namespace c4
