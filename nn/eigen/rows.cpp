// Steps that take a position's numbers in rows of equal length.

#include "engine/softmax.hpp"
#include "nn/eigen/pass.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

/// A row as registers, the last of which may reach past its end.
class Row {
 public:
  explicit Row(Index length)
      : whole_((length - 1) / lanes * lanes), in_last_(simd::FirstN(floats, length - whole_)) {}

  /// Calls `visit(at)` for each register. What it stores past the end, the next row overwrites.
  [[gnu::always_inline]] void for_each(auto visit) const {
    for (Index at = 0; at <= whole_; at += lanes) {
      visit(at);
    }
  }

  /// Of `term(at)`, in an order that depends on the length alone.
  [[nodiscard, gnu::always_inline]] Register sum(auto term) const {
    Register even = simd::IfThenElseZero(in_last_, term(whole_));
    Register odd = simd::Zero(floats);
    for (Index at = 0; at < whole_; at += lanes) {
      even = std::exchange(odd, even) + term(at);
    }
    return simd::SumOfLanes(floats, even + odd);
  }

  [[nodiscard]] Register maximum(const float* row) const {
    Register top = simd::IfThenElse(in_last_, load(row + whole_), simd::Set(floats, row[0]));
    for (Index at = 0; at < whole_; at += lanes) {
      top = simd::Max(top, load(row + at));
    }
    return simd::MaxOfLanes(floats, top);
  }

 private:
  Index whole_;
  simd::Mask<decltype(floats)> in_last_;
};

Register all(float number) { return simd::Set(floats, number); }
void store(Register value, float* to) { simd::StoreU(value, floats, to); }

/// Room in which to set an input's errors, from where `finish` adds them if it has some already.
class NewErrors {
 public:
  NewErrors(Source source, Pass& pass) : errors_(pass.error_of(source)) {
    thread_local Buffer buffer;
    data_ =
        errors_.adds ? buffer.reshape(errors_.numbers.size(), 1).data() : errors_.numbers.data();
  }
  [[nodiscard]] float* data() const { return data_; }
  void finish() {
    if (errors_.adds) {
      errors_.numbers += Batch(data_, errors_.numbers.rows(), errors_.numbers.cols());
    }
  }

 private:
  Pass::Error errors_;
  float* data_;
};

/// Calls `visit(row, place of its first number, gap between its numbers)`, for `row_sums` and
/// `row_maxima`.
void for_each_row(const Step& step, const Pass& pass, auto visit) {
  const Index length = step.sizes[0];
  const bool is_interleaved = step.sizes[1] != 0;
  for (Index i = 0; i < pass.count(); ++i) {
    for (Index row = 0; row < step.width; ++row) {
      visit((i * step.width) + row,
            (i * step.width * length) + (is_interleaved ? row : row * length),
            is_interleaved ? step.width : 1);
    }
  }
}

/// `of_row` takes a row that lies together, and `combine` two registers of interleaved rows.
void reduce(const Step& step, Pass& pass, auto of_row, auto combine) {
  const Index length = step.sizes[0];
  const float* const in = pass.output(step.inputs[0]).data();
  float* const out = pass.output(step).data();
  if (step.sizes[1] == 0) {
    for_each_row(step, pass, [&, row = Row(length)](Index at, Index first, Index /*gap*/) {
      out[at] = simd::GetLane(of_row(row, in + first));
    });
    return;
  }
  const Index width = step.width;
  for (Index i = 0; i < pass.count(); ++i) {
    Row(width).for_each([&](Index at) {
      const float* const first = in + (i * width * length) + at;
      Register so_far = load(first);
      for (Index k = 1; k < length; ++k) {
        so_far = combine(so_far, load(first + (k * width)));
      }
      store(so_far, out + (i * width) + at);
    });
  }
}

void sums_forward(const Step& step, Pass& pass) {
  reduce(
      step, pass,
      [](const Row& row, const float* x) {
        return row.sum([&](Index at) { return load(x + at); });
      },
      [](Register one, Register other) { return one + other; });
}

void sums_backward(const Step& step, Pass& pass) {
  const Index length = step.sizes[0];
  const Batch error = pass.error(step);
  InputError sums = pass.summed_error_of(step.inputs[0]);
  for (Index i = 0; i < pass.count(); ++i) {
    if (step.sizes[1] != 0) {
      Batch(sums.col(i).data(), step.width, length).colwise() += error.col(i);
    } else {
      Batch(sums.col(i).data(), length, step.width).rowwise() += error.col(i).transpose();
    }
  }
}

void maxima_forward(const Step& step, Pass& pass) {
  reduce(
      step, pass, [](const Row& row, const float* x) { return row.maximum(x); },
      [](Register one, Register other) { return simd::Max(one, other); });
}

/// Numbers that tie share the error.
void maxima_backward(const Step& step, Pass& pass) {
  const Index length = step.sizes[0];
  const float* const in = pass.output(step.inputs[0]).data();
  const float* const out = pass.output(step).data();
  const float* const error = pass.error(step).data();
  float* const sums = pass.summed_error_of(step.inputs[0]).data();
  for_each_row(step, pass, [=](Index at, Index first, Index gap) {
    const auto is_top = [&](Index k) {
      return static_cast<float>(in[first + (k * gap)] == out[at]);
    };
    float ties = 0;
    for (Index k = 0; k < length; ++k) {
      ties += is_top(k);
    }
    const float share = error[at] / ties;
    for (Index k = 0; k < length; ++k) {
      sums[first + (k * gap)] += is_top(k) * share;
    }
  });
}

Register exponential_of(Register x) {
  using Floats [[gnu::vector_size(sizeof x)]] = float;
  return std::bit_cast<Register>(exponential(std::bit_cast<Floats>(x)));
}

/// A pass over all rows for each stage, so that a row need not wait for its own maximum or sum.
void softmax_forward(const Step& step, Pass& pass) {
  const Index length = step.sizes[0];
  const Row row(length);
  for (Index i = 0; i < pass.count(); ++i) {
    const float* const in = pass.output(step.inputs[0]).col(i).data();
    float* const out = pass.output(step).col(i).data();
    thread_local Buffer buffer;
    float* const powers = buffer.reshape(step.width, 1).data();
    for (Index first = 0; first < step.width; first += length) {
      const Register top = row.maximum(in + first);
      row.for_each([&](Index at) { store(load(in + first + at) - top, powers + first + at); });
    }
    Row(step.width).for_each([&](Index at) {
      store(exponential_of(load(powers + at)), powers + at);
    });
    for (Index first = 0; first < step.width; first += length) {
      const Register share = all(1) / row.sum([&](Index at) { return load(powers + first + at); });
      row.for_each([&](Index at) { store(load(powers + first + at) * share, out + first + at); });
    }
  }
}

void softmax_backward(const Step& step, Pass& pass) {
  const Index length = step.sizes[0];
  const Row row(length);
  const float* const outs = pass.output(step).data();
  const float* const errors = pass.error(step).data();
  NewErrors below(step.inputs[0], pass);
  float* const sums = below.data();
  for (Index first = 0, size = step.width * pass.count(); first < size; first += length) {
    const float* const out = outs + first;
    const float* const error = errors + first;
    const Register mean = row.sum([&](Index at) { return load(out + at) * load(error + at); });
    row.for_each(
        [&](Index at) { store(load(out + at) * (load(error + at) - mean), sums + first + at); });
  }
  below.finish();
}

/// A row's mean, and 1 over its standard deviation.
struct Spread {
  Register mean, scale;

  Spread(const Row& row, const float* x, Register share, Register epsilon)
      : mean(share * row.sum([&](Index at) { return load(x + at); })), scale(all(1)) {
    const Register squares = row.sum([&](Index at) { return of(x + at) * of(x + at); });
    scale = all(1) / simd::Sqrt(simd::MulAdd(squares, share, epsilon));
  }
  [[nodiscard]] Register of(const float* x) const { return (load(x) - mean) * scale; }
};

void layer_norm_forward(const Step& step, Pass& pass) {
  const auto gain = pass.weights().array(step.inputs[1]);
  const float* const gains = gain.data();
  const float* const bias = pass.weights().array(step.inputs[2]).data();
  const float* const in = pass.output(step.inputs[0]).data();
  float* const out = pass.output(step).data();
  const Index length = gain.size();
  const Row row(length);
  const Register share = all(1 / static_cast<float>(length));
  const Register epsilon = all(step.numbers[0]);
  const float floor = floor_of(step);
  for (Index first = 0, size = step.width * pass.count(); first < size; first += length) {
    const Spread spread(row, in + first, share, epsilon);
    row.for_each([&](Index at) {
      const Register y =
          simd::MulAdd(spread.of(in + first + at), load(gains + at), load(bias + at));
      store(raised_to(floor, y), out + first + at);
    });
  }
}

void layer_norm_backward(const Step& step, Pass& pass) {
  const auto gain = pass.weights().array(step.inputs[1]);
  const float* const gains = gain.data();
  const float* const in = pass.output(step.inputs[0]).data();
  const float* const errors = pass.error(step).data();
  const Index length = gain.size();
  const Row row(length);
  const Register share = all(1 / static_cast<float>(length));
  const Register epsilon = all(step.numbers[0]);
  thread_local Buffer buffer;
  Batch of_gains = buffer.reshape(length + lanes, 1).setZero();
  std::optional<NewErrors> below;
  float* const sums =
      pass.wants_error(step.inputs[0]) ? below.emplace(step.inputs[0], pass).data() : nullptr;
  for (Index first = 0, size = step.width * pass.count(); first < size; first += length) {
    const Spread spread(row, in + first, share, epsilon);
    const auto normal = [&](Index at) { return spread.of(in + first + at); };
    const auto error = [&](Index at) { return load(errors + first + at) * load(gains + at); };
    const Register mean = share * row.sum(error);
    const Register along = share * row.sum([&](Index at) { return error(at) * normal(at); });
    row.for_each([&, total = of_gains.data()](Index at) {
      store(simd::MulAdd(load(errors + first + at), normal(at), load(total + at)), total + at);
      if (sums != nullptr) {
        store((error(at) - mean - (normal(at) * along)) * spread.scale, sums + first + at);
      }
    });
  }
  if (below) {
    below->finish();
  }
  if (pass.wants_error(step.inputs[1])) {
    pass.summed_error_of(step.inputs[1]).col(0) += of_gains.topRows(length);
  }
  add_bias_gradient(step, pass);
}

}  // namespace

const Operation row_sums{.forward = sums_forward, .backward = sums_backward};
const Operation row_maxima{.forward = maxima_forward, .backward = maxima_backward};
const Operation row_softmax{.forward = softmax_forward, .backward = softmax_backward};
const Operation layer_norm{
    .forward = layer_norm_forward, .backward = layer_norm_backward, .takes_relu = true};

}  // namespace c4::eigen
