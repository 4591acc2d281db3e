#include "nn/eigen/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace c4::eigen {
namespace {

using Eigen::Index;

// A tile's sums, one column of the left operand and one right-hand number fill the registers.
#ifdef __AVX512F__
constexpr int lanes = 16;
constexpr int tallest_tile = 4;
#elif defined(__AVX__)
constexpr int lanes = 8;
constexpr int tallest_tile = 2;
#else
constexpr int lanes = 4;
constexpr int tallest_tile = 2;
#endif
constexpr int widest_tile = 6;
constexpr int tallest_sum = 8;

/// So many terms of a strip of the left operand stay in the cache while all columns use them.
constexpr Index terms_per_pass = 256;

using Register [[gnu::vector_size(lanes * sizeof(float))]] = float;

Register load(const float* from) {
  Register value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

void store(float* to, Register value) { std::memcpy(to, &value, sizeof value); }

/// Calls `visit<Height>(row)` for strips of Height registers, as tall as will fit, and returns the
/// first row that is left over.
template <int Height, class Visit>
Index for_each_strip(Index rows, Visit visit, Index row = 0) {
  for (; row + (Height * lanes) <= rows; row += Height * lanes) {
    visit.template operator()<Height>(row);
  }
  if constexpr (Height > 1) {
    return for_each_strip<Height / 2>(rows, visit, row);
  }
  return row;
}

struct Product {
  float* out;
  const float* left;
  const float* right;
  Index out_stride, left_stride;
  Index right_term_stride, right_column_stride;
  Index terms, columns;
};

template <int Height, int Width>
void add_tile(const Product& p, Index column) {
  float* out = p.out + (column * p.out_stride);
  const float* left = p.left;
  const float* right = p.right + (column * p.right_column_stride);
  std::array<std::array<Register, Height>, Width> sums;
  for (int x = 0; x < Width; ++x) {
    for (int y = 0; y < Height; ++y) {
      sums[x][y] = load(out + (x * p.out_stride) + (y * lanes));
    }
  }
  for (Index term = 0; term < p.terms; ++term) {
    for (int x = 0; x < Width; ++x) {
      for (int y = 0; y < Height; ++y) {
        sums[x][y] += load(left + (y * lanes)) * right[x * p.right_column_stride];
      }
    }
    left += p.left_stride;
    right += p.right_term_stride;
  }
  for (int x = 0; x < Width; ++x) {
    for (int y = 0; y < Height; ++y) {
      store(out + (x * p.out_stride) + (y * lanes), sums[x][y]);
    }
  }
}

template <int Height, int Width = widest_tile>
void add_strip(const Product p, Index column = 0) {
  for (; column + Width <= p.columns; column += Width) {
    add_tile<Height, Width>(p, column);
  }
  if constexpr (Width > 1) {
    add_strip<Height, Width - 1>(p, column);
  }
}

/// Rows too few for a register, such as a head's, go through copies that are a register tall.
void add_short_strip(const Product& p, Index rows) {
  thread_local std::vector<float> room;
  room.assign(lanes * (p.terms + p.columns), 0);
  Product padded = p;
  padded.left = room.data();
  padded.out = room.data() + (lanes * p.terms);
  padded.left_stride = padded.out_stride = lanes;
  for (Index row = 0; row < rows; ++row) {
    for (Index term = 0; term < p.terms; ++term) {
      room[(term * lanes) + row] = p.left[(term * p.left_stride) + row];
    }
  }
  add_strip<1>(padded);
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < p.columns; ++column) {
      p.out[(column * p.out_stride) + row] += padded.out[(column * lanes) + row];
    }
  }
}

void add_strided_product(Matrix& out, const ConstMatrix& left, const float* right,
                         Index term_stride, Index column_stride) {
  for (Index term = 0; term < left.cols(); term += terms_per_pass) {
    const auto from = [&](Index row) {
      return Product{.out = out.data() + row,
                     .left = left.col(term).data() + row,
                     .right = right + (term * term_stride),
                     .out_stride = out.outerStride(),
                     .left_stride = left.outerStride(),
                     .right_term_stride = term_stride,
                     .right_column_stride = column_stride,
                     .terms = std::min(terms_per_pass, left.cols() - term),
                     .columns = out.cols()};
    };
    const Index done = for_each_strip<tallest_tile>(
        out.rows(), [&]<int Height>(Index row) { add_strip<Height>(from(row)); });
    if (done < out.rows()) {
      add_short_strip(from(done), out.rows() - done);
    }
  }
}

}  // namespace

void add_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right) {
  add_strided_product(out, left, right.data(), 1, right.outerStride());
}

void add_product_with_transposed(Matrix out, const ConstMatrix& left, const ConstMatrix& right) {
  add_strided_product(out, left, right.data(), right.outerStride(), 1);
}

void sum_columns(float* out, const Eigen::VectorXf& bias, const Eigen::MatrixXf& weights,
                 std::span<const int> columns) {
  const Index rows = weights.rows();
  const Index done = for_each_strip<tallest_sum>(rows, [&]<int Height>(Index row) {
    std::array<Register, Height> sums;
    for (int y = 0; y < Height; ++y) {
      sums[y] = load(bias.data() + row + (y * lanes));
    }
    for (const int column : columns) {
      for (int y = 0; y < Height; ++y) {
        sums[y] += load(weights.data() + (column * rows) + row + (y * lanes));
      }
    }
    for (int y = 0; y < Height; ++y) {
      store(out + row + (y * lanes), sums[y]);
    }
  });
  for (Index row = done; row < rows; ++row) {
    out[row] = bias[row];
    for (const int column : columns) {
      out[row] += weights(row, column);
    }
  }
}

void add_to_columns(Eigen::MatrixXf& sums, std::span<const int> columns, const float* values) {
  const Index rows = sums.rows();
  float* const first = sums.data();
  const Index done = for_each_strip<tallest_sum>(rows, [&]<int Height>(Index row) {
    std::array<Register, Height> added;
    for (int y = 0; y < Height; ++y) {
      added[y] = load(values + row + (y * lanes));
    }
    for (const int column : columns) {
      for (int y = 0; y < Height; ++y) {
        float* const place = first + (column * rows) + row + (y * lanes);
        store(place, load(place) + added[y]);
      }
    }
  });
  for (Index row = done; row < rows; ++row) {
    for (const int column : columns) {
      sums(row, column) += values[row];
    }
  }
}

}  // namespace c4::eigen
