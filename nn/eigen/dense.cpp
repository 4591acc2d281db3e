#include "nn/eigen/pass.hpp"
#include "nn/eigen/products.hpp"

namespace c4::eigen {
namespace {

/// A head has too few outputs to fill a register, so its sums run along its inputs.
bool is_narrow(const ConstMatrix& weight) { return weight.rows() <= column_count; }

void transpose_into(Eigen::MatrixXf& out, const ConstMatrix& in) {
  out.resize(in.cols(), in.rows());
  set_transposed(out, in);
}

void dense_prepare(const Step& step, Weights& weights) {
  if (const auto weight = std::as_const(weights).array(step.inputs[1]); is_narrow(weight)) {
    transpose_into(weights.prepared(step.inputs[1]).floats, weight);
  }
}

void dense_forward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  const Batch in = in_columns_of(weight.cols(), pass.output(step.inputs[0]));
  const Batch out = in_columns_of(weight.rows(), pass.output(step));
  const Finish finish{.bias = pass.weights().array(step.inputs[2]).data(), .floor = floor_of(step)};
  if (is_narrow(weight)) {
    set_dot_products(out, pass.weights().prepared(step.inputs[1]).floats, in, finish);
  } else {
    multiply(out, weight, as_it_is(in), finish);
  }
}

/// Each thread makes its own, once for a lesson.
const Prepared& transposed_weight(const Weights& weights, Source source) {
  thread_local std::vector<Prepared> all;
  all.resize(std::max(all.size(), weights.program().arrays.size()));
  Prepared& own = all[source.index];
  if (std::exchange(own.version, weights.version()) != weights.version()) {
    transpose_into(own.floats, weights.array(source));
  }
  return own;
}

void add_weight_gradient(const Batch& error, const Batch& in, Pass::Error gradient) {
  if (!is_narrow(error)) {
    multiply(gradient.numbers, error, transposed(in), {.adds = gradient.adds});
    return;
  }
  thread_local Buffer buffer;
  const Batch turned = buffer.reshape(in.rows(), error.rows());
  multiply(turned, in, transposed(error), {.zeros = Zeros::few});
  if (gradient.adds) {
    gradient.numbers += turned.transpose();
  } else {
    gradient.numbers = turned.transpose();
  }
}

void pass_down(const Step& step, Pass& pass, const Batch& error, const Batch& in) {
  const Source source = step.inputs[1];
  const auto weight = pass.weights().array(source);
  const auto [numbers, adds] = pass.error_of(step.inputs[0]);
  const Batch in_error = in_columns_of(in.rows(), numbers);
  constexpr Index few_columns = 16;  // which do not repay transposing the weight
  if (is_narrow(weight)) {
    multiply(in_error, pass.weights().prepared(source).floats, as_it_is(error),
             {.adds = adds, .zeros = Zeros::few});
  } else if (in.cols() <= few_columns && !adds && pass.step(step.inputs[0].index).has_relu) {
    set_dot_products_where(in, in_error, weight, error);
  } else {
    multiply(in_error, transposed_weight(pass.weights(), source).floats, as_it_is(error),
             {.adds = adds});
  }
}

void dense_backward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  const Batch in = in_columns_of(weight.cols(), pass.output(step.inputs[0]));
  const Batch error = in_columns_of(weight.rows(), pass.error(step));
  if (pass.wants_error(step.inputs[2])) {
    add_columns(pass.summed_error_of(step.inputs[2]).data(), error);
  }
  if (pass.wants_error(step.inputs[1])) {
    add_weight_gradient(error, in, pass.error_of(step.inputs[1]));
  }
  if (pass.wants_error(step.inputs[0])) {
    pass_down(step, pass, error, in);
  }
}

}  // namespace

const Operation dense{.forward = dense_forward,
                      .backward = dense_backward,
                      .prepare = dense_prepare,
                      .takes_relu = true};

}  // namespace c4::eigen
