#include "nn/eigen/pass.hpp"
#include "nn/eigen/products.hpp"

namespace c4::eigen {
namespace {

/// So few positions do not repay transposing a weight, or rounding their errors.
constexpr Index few_columns = 16;

/// Smaller products would not repay the rounding of their operands.
bool is_rounded(const Weights& weights, Source source) {
  const auto weight = weights.array(source);
  return weights.rounds(source) && weight.rows() >= 32 && weight.cols() >= 32 &&
         weight.size() >= 2048;
}

void dense_prepare(const Step& step, Weights& weights) {
  if (const Source source = step.inputs[1]; is_rounded(weights, source)) {
    weights.prepared(source).for_products.round_rows(weights.array(source));
  }
}

Finish finish_of(const Step& step, const Pass& pass) {
  return {.bias = pass.weights().array(step.inputs[2]).data(), .floor = floor_of(step)};
}

void dense_forward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  const Batch in = in_columns_of(weight.cols(), pass.output(step.inputs[0]));
  const Batch out = in_columns_of(weight.rows(), pass.output(step));
  if (is_rounded(pass.weights(), step.inputs[1])) {
    multiply(out, pass.weights().prepared(step.inputs[1]).for_products, as_it_is(in),
             finish_of(step, pass));
  } else {
    multiply(out, weight, as_it_is(in), finish_of(step, pass));
  }
}

/// Each thread makes its own, once for a lesson.
const Prepared& transposed_weight(const Weights& weights, Source source) {
  thread_local std::vector<std::pair<std::uint64_t, Prepared>> all;
  all.resize(std::max(all.size(), weights.program().arrays.size()));
  auto& [version, own] = all[source.index];
  if (std::exchange(version, weights.version()) != weights.version()) {
    const auto weight = weights.array(source);
    own.floats.resize(weight.cols(), weight.rows());
    set_transposed(own.floats, weight);
    if (is_rounded(weights, source)) {
      own.for_products.round_rows(own.floats);
    }
  }
  return own;
}

void add_weight_gradient(Source weight, Pass& pass, const Batch& error, const Batch& in) {
  auto [gradient, adds] = pass.error_of(weight);
  if (error.cols() <= few_columns) {
    if (!adds) {
      gradient.setZero();
    }
    add_outer_products(gradient, error, in);
  } else if (is_rounded(pass.weights(), weight)) {
    thread_local Rounded rounded;
    rounded.round_rows(error);
    multiply(gradient, rounded, transposed(in), {.adds = adds});
  } else {
    multiply(gradient, error, transposed(in), {.adds = adds});
  }
}

void pass_down(const Step& step, Pass& pass, const Batch& error, const Batch& in) {
  const Source weight = step.inputs[1];
  const auto [numbers, adds] = pass.error_of(step.inputs[0]);
  const Batch below = in_columns_of(in.rows(), numbers);
  if (in.cols() <= few_columns && !adds && pass.step(step.inputs[0].index).has_relu) {
    set_dot_products_where(in, below, pass.weights().array(weight), error);
  } else if (is_rounded(pass.weights(), weight)) {
    multiply(below, transposed_weight(pass.weights(), weight).for_products, as_it_is(error),
             {.adds = adds});
  } else {
    multiply(below, transposed_weight(pass.weights(), weight).floats, as_it_is(error),
             {.adds = adds});
  }
}

void dense_backward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  const Batch in = in_columns_of(weight.cols(), pass.output(step.inputs[0]));
  const Batch error = in_columns_of(weight.rows(), pass.error(step));
  add_bias_gradient(step, pass);
  if (pass.wants_error(step.inputs[1])) {
    add_weight_gradient(step.inputs[1], pass, error, in);
  }
  if (pass.wants_error(step.inputs[0])) {
    pass_down(step, pass, error, in);
  }
}

void narrow_forward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  set_dot_products(in_columns_of(weight.cols(), pass.output(step)), weight,
                   in_columns_of(weight.rows(), pass.output(step.inputs[0])),
                   finish_of(step, pass));
}

void narrow_backward(const Step& step, Pass& pass) {
  const auto weight = pass.weights().array(step.inputs[1]);
  const Batch error = in_columns_of(weight.cols(), pass.error(step));
  add_bias_gradient(step, pass);
  if (pass.wants_error(step.inputs[1])) {
    const auto [gradient, adds] = pass.error_of(step.inputs[1]);
    multiply(gradient, in_columns_of(weight.rows(), pass.output(step.inputs[0])), transposed(error),
             {.adds = adds, .zeros = Zeros::few});
  }
  if (pass.wants_error(step.inputs[0])) {
    const auto [below, adds] = pass.error_of(step.inputs[0]);
    multiply(in_columns_of(weight.rows(), below), weight, as_it_is(error),
             {.adds = adds, .zeros = Zeros::few});
  }
}

}  // namespace

void add_bias_gradient(const Step& step, Pass& pass) {
  if (const Source bias = step.inputs.back(); pass.wants_error(bias)) {
    InputError sums = pass.summed_error_of(bias);
    add_columns(sums.data(), in_columns_of(sums.rows(), pass.error(step)));
  }
}

const Operation dense{.forward = dense_forward,
                      .backward = dense_backward,
                      .prepare = dense_prepare,
                      .takes_relu = true};

const Operation narrow_dense{
    .forward = narrow_forward, .backward = narrow_backward, .takes_relu = true};

}  // namespace c4::eigen
