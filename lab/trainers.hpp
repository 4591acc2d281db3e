#pragma once

#include <set>

#include "train/trainer.hpp"

namespace c4 {

/// Those that a config can choose by name.
const Registry<TrainerKind>& trainers();

/// One of those, or the kind of all users' trainers. Throws InputError if there is none.
const TrainerKind& trainer_named(std::string_view name);

/// What the trainers call their cycles, each noun once.
std::set<std::string_view> cycle_nouns();

}  // namespace c4
