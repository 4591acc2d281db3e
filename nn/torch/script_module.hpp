#pragma once

#include <memory>
#include <string>

#include "engine/evaluator.hpp"

namespace c4 {

struct ScriptModule {
  /// A TorchScript file from users' planes to a score for each column. It is code, and this runs
  /// it. Throws InputError if the file is anything else.
  std::shared_ptr<const Evaluator> (*load)(const std::string& file);
};

}  // namespace c4

extern "C" const c4::ScriptModule* c4lab_script_module();
