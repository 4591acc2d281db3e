#pragma once

#include "nn/model_file.hpp"

/// A sure network's values round to exactly 1, and then rounding chooses among its winning moves.
/// The softener is a last hidden layer of four units that flattens large logits, so that their
/// order survives the tanh. Values from -0.995 to 0.995 stay, which a search needs.
namespace c4 {

/// The model's last layer must be its only head, a value.
Model with_softener(Model model);

/// A model that has none comes back as it is.
Model without_softener(Model model);

}  // namespace c4
