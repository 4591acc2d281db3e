// Products of two things that both depend on the position, as in attention.

#include "nn/eigen/pass.hpp"
#include "nn/eigen/products.hpp"

namespace c4::eigen {
namespace {

/// Read by columns, each matrix is transposed, so the second operand comes first in a product.
struct Matrices {
  Index rows, terms, columns;

  explicit Matrices(const Step& step)
      : rows(step.sizes[0]), terms(step.sizes[1]), columns(step.sizes[2]) {}

  [[nodiscard]] Batch first(Batch all, Index i) const {
    return {all.data() + (i * rows * terms), terms, rows};
  }
  [[nodiscard]] Batch second(Batch all, Index i) const {
    return {all.data() + (i * terms * columns), columns, terms};
  }
  [[nodiscard]] Batch result(Batch all, Index i) const {
    return {all.data() + (i * rows * columns), columns, rows};
  }
  [[nodiscard]] Index count(const Batch& results) const {
    return results.size() / (rows * columns);
  }
};

void products_forward(const Step& step, Pass& pass) {
  const Matrices m(step);
  const Batch out = pass.output(step);
  for (Index i = 0; i < m.count(out); ++i) {
    multiply(m.result(out, i), m.second(pass.output(step.inputs[1]), i),
             as_it_is(m.first(pass.output(step.inputs[0]), i)), {.zeros = Zeros::few});
  }
}

void products_backward(const Step& step, Pass& pass) {
  const Matrices m(step);
  const Batch error = pass.error(step);
  if (pass.wants_error(step.inputs[0])) {
    thread_local Buffer buffer;
    const Batch turned = buffer.reshape(m.terms, m.columns);
    const auto [below, adds] = pass.error_of(step.inputs[0]);
    for (Index i = 0; i < m.count(error); ++i) {
      set_transposed(turned, m.second(pass.output(step.inputs[1]), i));
      multiply(m.first(below, i), turned, as_it_is(m.result(error, i)),
               {.adds = adds, .zeros = Zeros::few});
    }
  }
  if (pass.wants_error(step.inputs[1])) {
    const auto [below, adds] = pass.error_of(step.inputs[1]);
    for (Index i = 0; i < m.count(error); ++i) {
      multiply(m.second(below, i), m.result(error, i),
               transposed(m.first(pass.output(step.inputs[0]), i)),
               {.adds = adds, .zeros = Zeros::few});
    }
  }
}

}  // namespace

const Operation matrix_products{.forward = products_forward, .backward = products_backward};

}  // namespace c4::eigen
