#pragma once

#include "base/files.hpp"
#include "lab/context.hpp"
#include "nn/model_file.hpp"

namespace c4 {

/// In the checkpoint of an arm whose champion is not like its members: a model that is.
inline constexpr const char* blank_member_name = "blank_member";

/// A member of an arm's population, as the run's latest checkpoint has it. Throws InputError,
/// listing the members, if none has this id.
Model load_member(const fs::path& arm_folder, std::string_view id, Context& context);

}  // namespace c4
