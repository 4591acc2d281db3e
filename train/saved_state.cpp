#include "train/saved_state.hpp"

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
