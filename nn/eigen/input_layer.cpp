// A dense layer that reads the board. Its inputs are 0 or 1 and mostly 0, so it sums a few columns
// of its weight.

#include "nn/eigen/backend.hpp"
#include "nn/eigen/pass.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

Encoding encoding_of(const Step& step) { return static_cast<Encoding>(step.sizes[0]); }

/// Calls `visit<Height>(row)` for strips that cover all rows, which must fill one. The last
/// may overlap the others.
template <class Number>
void cover_with_strips(Index rows, auto visit) {
  if (for_each_strip<tallest_strip, Number>(rows, visit) < rows) {
    visit.template operator()<1>(rows - lanes_for<Number>);
  }
}

/// `units` are those of a weight of integers.
template <class Number>
void sum_active_inputs(const Step& step, Pass& pass, const Number* weight, Index stride,
                       const float* units) {
  const Encoding encoding = encoding_of(step);
  const float* const bias = pass.weights().array(step.inputs[1]).data();
  const float floor = floor_of(step);
  const Index rows = step.width;
  std::uint64_t work = 0;
  cover_with_strips<Number>(rows, [&]<int Height>(Index row) {
    for (float* out = pass.output(step).data() + row; const Board& board : pass.boards()) {
      Strip<Height, Number> sums;
      for_each_active_input(board, encoding, [&](int input) {
        sums.add(weight + (input * stride) + row);
        work += Height * lanes_for<Number>;
      });
      sums.for_each([&](int y, Register sum) {
        sum = std::same_as<Number, float>
                  ? sum + load(bias + row + y)
                  : simd::MulAdd(sum, load(units + row + y), load(bias + row + y));
        simd::StoreU(raised_to(floor, sum), floats, out + y);
      });
      out += rows;
    }
  });
  multiply_adds_on_this_thread() += work;
}

bool sums_integers(const Step& step, const Weights& weights) {
  return weights.rounds(step.inputs[0]) && step.width >= 2 * least_input_layer;
}

void input_layer_prepare(const Step& step, Weights& weights) {
  if (const Batch weight = weights.array(step.inputs[0]); sums_integers(step, weights)) {
    weights.prepared(step.inputs[0]).for_sums.round_for_sums(weight, weight.cols());
  }
}

void input_layer_forward(const Step& step, Pass& pass) {
  if (sums_integers(step, pass.weights())) {
    const Rounded& weight = pass.weights().prepared(step.inputs[0]).for_sums;
    sum_active_inputs(step, pass, weight.numbers.data(), weight.stride, weight.units.data());
  } else {
    sum_active_inputs(step, pass, pass.weights().array(step.inputs[0]).data(), step.width, nullptr);
  }
}

void add_input_gradient(Encoding encoding, std::span<const Board> boards, const Batch& errors,
                        float* gradient) {
  const Index rows = errors.rows();
  std::uint64_t terms = 0;
  for (const float* error = errors.data(); const Board& board : boards) {
    std::array<int, input_count(Encoding::threats)> storage;
    std::size_t count = 0;
    for_each_active_input(board, encoding, [&](int input) { storage[count++] = input; });
    const std::span<const int> active(storage.data(), count);
    terms += count;
    const Index done = for_each_strip<tallest_strip>(rows, [&]<int Height>(Index row) {
      const Strip<Height> added(error + row);
      for (const int input : active) {
        float* const own = gradient + (input * rows) + row;
        Strip<Height> sums = added;
        sums.add(own);
        sums.store(own);
      }
    });
    for (Index row = done; row < rows; ++row) {
      for (const int input : active) {
        gradient[(input * rows) + row] += error[row];
      }
    }
    error += rows;
  }
  multiply_adds_on_this_thread() += terms * rows;
}

void input_layer_backward(const Step& step, Pass& pass) {
  if (pass.wants_error(step.inputs[0])) {
    add_input_gradient(encoding_of(step), pass.boards(), pass.error(step),
                       pass.summed_error_of(step.inputs[0]).data());
  }
  add_bias_gradient(step, pass);
}

}  // namespace

const Operation input_layer{.forward = input_layer_forward,
                            .backward = input_layer_backward,
                            .prepare = input_layer_prepare,
                            .takes_relu = true};

}  // namespace c4::eigen
