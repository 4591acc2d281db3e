#include "lab/run/opponents.hpp"

#include "base/input_error.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/store/players.hpp"

namespace c4 {

Opponents load_opponents(const Plan& plan) {
  Opponents opponents;
  for (const auto& [arm, name] : outside_pairs(plan)) {
    try {
      if (!opponents.contains(name)) {
        opponents[name] = make_player(find_player(name));
      }
    } catch (const InputError& error) {
      throw InputError("compare.against: {}", error.what());
    }
  }
  return opponents;
}

}  // namespace c4
