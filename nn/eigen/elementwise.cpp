// Steps that take each number by itself.

#include "nn/eigen/pass.hpp"

namespace c4::eigen {
namespace {

/// Every number goes through a whole block, so that its rounding does not depend on its place.
using Block = Eigen::Array<float, Buffer::slack, 1>;

struct Tanh {
  static Block of(const Block& x) { return x.tanh(); }
  static Block slope(const Block& /*x*/, const Block& y) { return 1 - y.square(); }
};

void function_forward(const Step& step, Pass& pass) {
  const float* const in = pass.output(step.inputs[0]).data();
  float* const out = pass.output(step).data();
  for (Index i = 0, size = step.width * pass.count(); i < size; i += Block::SizeAtCompileTime) {
    Block::Map(out + i) = Tanh::of(Block::Map(in + i));
  }
}

void function_backward(const Step& step, Pass& pass) {
  const float* const in = pass.output(step.inputs[0]).data();
  const float* const out = pass.output(step).data();
  const float* const error = pass.error(step).data();
  float* const sums = pass.summed_error_of(step.inputs[0]).data();
  for (Index i = 0, size = step.width * pass.count(); i < size; i += Block::SizeAtCompileTime) {
    Block::Map(sums + i) +=
        Block::Map(error + i) * Tanh::slope(Block::Map(in + i), Block::Map(out + i));
  }
}

void addition_forward(const Step& step, Pass& pass) {
  pass.output(step) = (pass.output(step.inputs[0]) + pass.output(step.inputs[1]))
                          .cwiseMax<Eigen::PropagateNaN>(floor_of(step));
}

void addition_backward(const Step& step, Pass& pass) {
  for (const Source source : step.inputs) {
    pass.summed_error_of(source) += pass.error(step);
  }
}

}  // namespace

const Operation function{.forward = function_forward, .backward = function_backward};
const Operation addition{
    .forward = addition_forward, .backward = addition_backward, .takes_relu = true};

}  // namespace c4::eigen
