#pragma once

#include <string>

#include "base/input_error.hpp"
#include "base/json.hpp"
#include "nn/tensors.hpp"

namespace c4 {

/// What must be kept to go on exactly where something stopped.
struct SavedState {
  Json fields;
  Tensors tensors;

  void put(const std::string& name, Tensors group);
  void put(const std::string& name, SavedState part);
  void put_bytes(const std::string& name, std::string_view bytes);

  // Each moves out what was put under the name.
  std::string take_bytes(const std::string& name);
  Tensors take_tensors(const std::string& name);
  SavedState take_part(const std::string& name);
};

/// A checksum shows only that a checkpoint is as it was written, perhaps by another program. So
/// whatever is used as a size or an index goes through this, which throws InputError.
inline void require_fit(bool fits, std::string_view part) {
  if (!fits) {
    throw InputError("the newest checkpoint does not fit this run, in {}. It is left as it is",
                     part);
  }
}

}  // namespace c4
