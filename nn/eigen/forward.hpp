#pragma once

#include <span>

#include "engine/evaluator.hpp"
#include "nn/eigen/pass.hpp"

namespace c4::eigen {

/// The schedule is that of the weights' playing route.
void evaluate(const Schedule& schedule, const Weights& weights, std::span<const Board> boards,
              std::span<Evaluation> results);

}  // namespace c4::eigen
