#pragma once

#include <set>

#include "train/trainer.hpp"

namespace c4 {

const Registry<TrainerKind>& trainers();

/// What the trainers call their cycles, each noun once.
std::set<std::string_view> cycle_nouns();

}  // namespace c4
