#include "train/saved_state.hpp"

#include <cstring>
#include <utility>

namespace c4 {

void SavedState::put(const std::string& name, Tensors group) {
  const std::string prefix = name + '/';
  for (auto& [inner, tensor] : group) {
    tensors[prefix + inner] = std::move(tensor);
  }
}

void SavedState::put(const std::string& name, SavedState part) {
  fields[name] = std::move(part.fields);
  put(name, std::move(part.tensors));
}

void SavedState::put_bytes(const std::string& name, std::string_view bytes) {
  std::vector<float> values((bytes.size() / sizeof(float)) + 1);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  fields[name] = bytes.size();
  tensors[name] = {.shape = {std::ssize(values)}, .values = std::move(values)};
}

std::string SavedState::take_bytes(const std::string& name) {
  const std::vector<float> values = std::move(tensors[name].values);
  const std::size_t size = fields.at(name);
  require_fit(size / sizeof(float) < values.size(), name);
  std::string bytes(size, '\0');
  std::memcpy(bytes.data(), values.data(), size);
  return bytes;
}

Tensors SavedState::take_tensors(const std::string& name) {
  const std::string prefix = name + '/';
  Tensors group;
  for (auto entry = tensors.lower_bound(prefix);
       entry != tensors.end() && entry->first.starts_with(prefix); entry = tensors.erase(entry)) {
    group[entry->first.substr(prefix.size())] = std::move(entry->second);
  }
  return group;
}

SavedState SavedState::take_part(const std::string& name) {
  return {.fields = std::move(fields.at(name)), .tensors = take_tensors(name)};
}

}  // namespace c4
