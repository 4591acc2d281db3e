#pragma once

#include <cstring>

#include "nn/eigen/pass.hpp"
#include "nn/eigen/registers.hpp"

/// How a formula for one number, or for two, becomes an operation.
namespace c4::eigen {

/// Every number goes through a whole register, so that its rounding does not depend on its place.
using Block [[gnu::vector_size(lanes * sizeof(float)), gnu::aligned(sizeof(float))]] = float;

/// One of Eigen's functions, which take arrays.
[[gnu::always_inline]] inline Block by_eigen(const Block& x, auto function) {
  using Numbers = Eigen::Array<float, lanes, 1>;
  Numbers numbers;
  std::memcpy(numbers.data(), &x, sizeof x);
  numbers = function(numbers);
  Block y;
  std::memcpy(&y, numbers.data(), sizeof y);
  return y;
}

/// What a function's formulas are given. Only its slope knows the result, y.
struct At {
  Block x, y;
  std::array<float, 3> numbers;  ///< the step's
};

template <class Value, class Slope>
struct Function {
  static At start_of(const Step& step) {
    At at{};
    std::ranges::copy(step.numbers, at.numbers.begin());
    return at;
  }
  static Block* blocks_of(Batch batch) { return reinterpret_cast<Block*>(batch.data()); }
  static Index block_count(const Step& step, const Pass& pass) {
    return ((step.width * pass.count()) + lanes - 1) / lanes;
  }

  [[gnu::flatten]] static void forward(const Step& step, Pass& pass) {
    At at = start_of(step);
    const Block* const in = blocks_of(pass.output(step.inputs[0]));
    Block* const out = blocks_of(pass.output(step));
    for (Index i = 0, count = block_count(step, pass); i < count; ++i) {
      at.x = in[i];
      out[i] = Value()(at);
    }
  }

  [[gnu::flatten]] static void backward(const Step& step, Pass& pass) {
    At at = start_of(step);
    const Block* const in = blocks_of(pass.output(step.inputs[0]));
    const Block* const out = blocks_of(pass.output(step));
    const Block* const error = blocks_of(pass.error(step));
    const auto [sums, adds] = pass.error_of(step.inputs[0]);
    Block* const below = blocks_of(sums);
    for (Index i = 0, count = block_count(step, pass); i < count; ++i) {
      at.x = in[i];
      at.y = out[i];
      const Block own = error[i] * Slope()(at);
      below[i] = adds ? below[i] + own : own;
    }
  }
};

template <class Value, class Slope>
constexpr Operation function(Value /*value*/, Slope /*slope*/) {
  return {.forward = Function<Value, Slope>::forward, .backward = Function<Value, Slope>::backward};
}

/// What the formulas for two numbers are given. Only those for their errors know the result's.
struct Pair {
  float x = 0, y = 0, error = 0;
};

template <class Value, class ErrorOfX, class ErrorOfY>
struct Arithmetic {
  /// Calls `visit(start, length, start in y, is_one)` for each stretch of x that meets y once, or
  /// that meets only one number of it.
  static void for_each_stretch(const Step& step, const Input& y, const auto& visit) {
    const Index size = step.width * y.cols();
    const bool is_one = y.rows() == 1 && step.width > 1;
    if (y.outerStride() == step.width) {
      visit(0, size, 0, std::false_type());
    } else if (y.rows() == 1 && y.outerStride() == 0) {
      visit(0, size, 0, std::true_type());
    } else {
      for (Index i = 0; i < y.cols(); ++i) {
        if (is_one) {
          visit(i * step.width, step.width, i, std::true_type());
        }
        for (Index row = 0; !is_one && row < step.width; row += y.rows()) {
          visit((i * step.width) + row, y.rows(), i * y.outerStride(), std::false_type());
        }
      }
    }
  }

  static void forward(const Step& step, Pass& pass) {
    const Input ys = pass.input(step.inputs[1]);
    const float* const xs = pass.output(step.inputs[0]).data();
    float* const outs = pass.output(step).data();
    const float floor = floor_of(step);
    for_each_stretch(step, ys, [=](Index start, Index length, Index at, auto is_one) {
      float* __restrict const out = outs + start;
      const float* __restrict const y = ys.data() + at;
      for (Index i = 0; i < length; ++i) {
        out[i] = std::max(Value()(Pair{xs[start + i], y[is_one ? 0 : i]}), floor);
      }
    });
  }

  static void backward(const Step& step, Pass& pass) {
    const Input ys = pass.input(step.inputs[1]);
    const float* const xs = pass.output(step.inputs[0]).data();
    const float* const errors = pass.error(step).data();
    const auto add_errors = [=](auto formula, float* __restrict sums, Index start, Index length,
                                Index at, auto is_one) {
      const float* __restrict const y = ys.data() + at;
      for (Index i = 0; i < length; ++i) {
        sums[i] += formula(Pair{xs[start + i], y[is_one ? 0 : i], errors[start + i]});
      }
    };
    if (pass.wants_error(step.inputs[0])) {
      float* const sums = pass.summed_error_of(step.inputs[0]).data();
      for_each_stretch(step, ys, [=](Index start, Index length, Index at, auto is_one) {
        add_errors(ErrorOfX(), sums + start, start, length, at, is_one);
      });
    }
    if (pass.wants_error(step.inputs[1])) {
      float* const sums = pass.summed_error_of(step.inputs[1]).data();
      for_each_stretch(step, ys, [=](Index start, Index length, Index at, auto is_one) {
        if constexpr (is_one) {
          thread_local Buffer buffer;
          Batch parts = buffer.reshape(length, 1).setZero();
          add_errors(ErrorOfY(), parts.data(), start, length, at, is_one);
          sums[at] += parts.sum();
        } else {
          add_errors(ErrorOfY(), sums + at, start, length, at, is_one);
        }
      });
    }
  }
};

template <class Value, class ErrorOfX, class ErrorOfY>
constexpr Operation arithmetic(Value /*value*/, ErrorOfX /*of_x*/, ErrorOfY /*of_y*/) {
  using Own = Arithmetic<Value, ErrorOfX, ErrorOfY>;
  return {.forward = Own::forward, .backward = Own::backward, .takes_relu = true};
}

inline Block tanh_of(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.tanh(); });
}

}  // namespace c4::eigen
