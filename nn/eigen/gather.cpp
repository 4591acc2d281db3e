// Steps that only move numbers, or make them.

#include "nn/eigen/pass.hpp"

namespace c4::eigen {
namespace {

/// Calls `visit(place in the output, place in the input, length)` for each stretch that comes from
/// the input which begins at `first`.
void for_each_copy(const Step& step, int first, int width, auto visit) {
  const int stretch = step.sizes[0];
  const int* const starts = &step.sizes[1];
  const int count = static_cast<int>(step.sizes.size()) - 1;
  const auto walk = [&](auto length) {
    for (int i = 0; i < count; ++i) {
      if (const auto from = static_cast<unsigned>(starts[i] - first); std::cmp_less(from, width)) {
        visit(Index{i} * length, static_cast<Index>(from), length);
      }
    }
  };
  // With a length that is known, a stretch is one move of a register.
  if (stretch == 1) {
    walk(std::integral_constant<int, 1>());
  } else if (stretch == 4) {
    walk(std::integral_constant<int, 4>());
  } else if (stretch == 8) {
    walk(std::integral_constant<int, 8>());
  } else {
    walk(stretch);
  }
}

void gather_forward(const Step& step, Pass& pass) {
  Batch out = pass.output(step);
  if (std::ranges::find(step.sizes, -1) != step.sizes.end()) {
    out.setZero();
  }
  for (int first = 0; const Source source : step.inputs) {
    const Input in = pass.input(source);
    const int width = static_cast<int>(in.rows());
    for (Index i = 0; i < out.cols(); ++i) {
      for_each_copy(step, first, width,
                    [to = out.col(i).data(), from = in.col(i).data()](Index y, Index x, auto n) {
                      std::memcpy(to + y, from + x, n * sizeof(float));
                    });
    }
    first += width;
  }
}

void gather_backward(const Step& step, Pass& pass) {
  const Batch error = pass.error(step);
  for (int first = 0; const Source source : step.inputs) {
    const int width = static_cast<int>(pass.input(source).rows());
    if (pass.wants_error(source)) {
      InputError sums = pass.summed_error_of(source);
      for (Index i = 0; i < error.cols(); ++i) {
        for_each_copy(
            step, first, width,
            [to = sums.col(i).data(), from = error.col(i).data()](Index y, Index x, auto n) {
              Eigen::ArrayXf::Map(to + x, n) += Eigen::ArrayXf::Map(from + y, n);
            });
      }
    }
    first += width;
  }
}

/// A hash of each number's place, which unlike a stream can be had for many at once.
void draw_chance(const Step& step, Pass& pass) {
  const auto limit = static_cast<std::uint32_t>(step.numbers[0] * 0x1p24F);
  const float hit = step.numbers[1];
  const float miss = step.numbers[2];
  for (Index i = 0; i < pass.count(); ++i) {
    const auto start = static_cast<std::uint32_t>(pass.luck(step, i).next());
    float* const out = pass.output(step).col(i).data();
    for (int k = 0, width = step.width; k < width; ++k) {
      std::uint32_t bits = start + (static_cast<std::uint32_t>(k) * 0x9e3779b9U);
      bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;  // MurmurHash3's finish
      bits = (bits ^ (bits >> 13U)) * 0xc2b2ae35U;
      out[k] = bits >> 8U < limit ? hit : miss;
    }
  }
}

}  // namespace

const Operation chance{.forward = draw_chance};

const Operation gather{.forward = gather_forward, .backward = gather_backward};

const Operation board_inputs{.forward = [](const Step& step, Pass& pass) {
  Batch out = pass.output(step);
  encode(pass.boards(), static_cast<Encoding>(step.sizes[0]), std::span(out.data(), out.size()));
}};

}  // namespace c4::eigen
