#include "nn/eigen/products.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

// A tile's sums, one column of the left operand and one right-hand number fill the registers.
constexpr int tallest_tile = lanes == 16 ? 4 : 2;
constexpr int widest_tile = 6;
/// So many terms of a strip of the left operand stay in the cache while all columns use them.
constexpr Index terms_per_pass = 256;
constexpr Index word_size = 64;

/// out = max(floor, start + left * right).
struct Product {
  float* out;
  const float* start;
  const float* left;
  const float* right;
  Index out_stride, start_stride, left_stride;
  Index right_term_stride, right_column_stride;
  Index terms, columns;
  float floor;

  [[nodiscard]] Product from_row(Index row) const {
    Product lower = *this;
    lower.out += row;
    lower.start += row;
    lower.left += row;
    return lower;
  }
};

template <int Height, int Width>
void multiply_tile(const Product& p, Index column) {
  std::array<Strip<Height>, Width> sums;
  for (int x = 0; x < Width; ++x) {
    sums[x] = Strip<Height>(p.start + ((column + x) * p.start_stride));
  }
  const float* left = p.left;
  const float* right = p.right + (column * p.right_column_stride);
  for (Index term = 0; term < p.terms; ++term) {
    for (int x = 0; x < Width; ++x) {
      sums[x].add(left, right[x * p.right_column_stride]);
    }
    left += p.left_stride;
    right += p.right_term_stride;
  }
  for (int x = 0; x < Width; ++x) {
    sums[x].raise_to(p.floor);
    sums[x].store(p.out + ((column + x) * p.out_stride));
  }
}

template <int Height, int Width = widest_tile>
void multiply_dense(const Product p, Index column = 0) {
  for (; column + Width <= p.columns; column += Width) {
    multiply_tile<Height, Width>(p, column);
  }
  if constexpr (Width > 1) {
    multiply_dense<Height, Width - 1>(p, column);
  }
}

/// Rows too few for a register go through copies that are a register tall.
void multiply_last_rows(const Product& p, Index rows) {
  thread_local std::vector<float> room;
  room.assign(lanes * (p.terms + p.columns), 0);
  Product padded = p;
  padded.left = room.data();
  padded.start = padded.out = room.data() + (lanes * p.terms);
  padded.left_stride = padded.start_stride = padded.out_stride = lanes;
  for (Index row = 0; row < rows; ++row) {
    for (Index term = 0; term < p.terms; ++term) {
      room[(term * lanes) + row] = p.left[(term * p.left_stride) + row];
    }
    for (Index column = 0; column < p.columns; ++column) {
      padded.out[(column * lanes) + row] = p.start[(column * p.start_stride) + row];
    }
  }
  multiply_dense<1>(padded);
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < p.columns; ++column) {
      p.out[(column * p.out_stride) + row] = padded.out[(column * lanes) + row];
    }
  }
}

/// Sets a bit for each number of the right operand that is not zero, and returns their count. The
/// word for 64 terms of a column is at `word * columns + column`.
Index mark_nonzeros(const Product p, std::vector<std::uint64_t>& storage) {
  storage.assign((p.terms + word_size - 1) / word_size * p.columns, 0);
  std::uint64_t* marks = storage.data();
  for (Index first = 0; first < p.terms; first += word_size, marks += p.columns) {
    const Index count = std::min(word_size, p.terms - first);
    const Index by_registers = p.right_term_stride == 1 ? count / lanes * lanes : 0;
    for (Index column = 0; by_registers > 0 && column < p.columns; ++column) {
      const float* terms = p.right + (column * p.right_column_stride) + first;
      std::uint64_t word = 0;
      for (Index term = 0; term < by_registers; term += lanes) {
        word |= nonzero_lanes(load(terms + term)) << term;
      }
      marks[column] = word;
    }
    for (Index term = by_registers; term < count; ++term) {
      const float* row = p.right + ((first + term) * p.right_term_stride);
      for (Index column = 0; column < p.columns; ++column) {
        marks[column] |= row[column * p.right_column_stride] != 0 ? std::uint64_t{1} << term : 0;
      }
    }
  }
  Index nonzeros = 0;
  for (const std::uint64_t word : storage) {
    nonzeros += std::popcount(word);
  }
  return nonzeros;
}

template <int Height>
void multiply_sparse(const Product p, const std::uint64_t* marks) {
  for (Index column = 0; column < p.columns; ++column) {
    Strip<Height> sums(p.start + (column * p.start_stride));
    const float* right = p.right + (column * p.right_column_stride);
    for (Index first = 0; first < p.terms; first += word_size) {
      for (std::uint64_t rest = marks[(first / word_size * p.columns) + column]; rest != 0;
           rest &= rest - 1) {
        const Index term = first + std::countr_zero(rest);
        sums.add(p.left + (term * p.left_stride), right[term * p.right_term_stride]);
      }
    }
    sums.raise_to(p.floor);
    sums.store(p.out + (column * p.out_stride));
  }
}

void multiply_pass(const Product& p, Index rows, Zeros zeros) {
  thread_local std::vector<std::uint64_t> marks;
  const Index all = p.terms * p.columns;
  const bool is_tall = zeros == Zeros::maybe_many && rows >= 4 * lanes;
  const Index nonzeros = is_tall ? mark_nonzeros(p, marks) : all;
  // A sparse term costs about two dense ones, since no other column shares the load of its weights.
  // A dense product pays for those loads once, as if it had two more columns.
  const bool skips = is_tall && 2 * nonzeros < all + (2 * p.terms);
  multiply_adds_on_this_thread() += rows * (skips ? nonzeros : all);
  const auto sparse = [&]<int Height>(Index row) {
    multiply_sparse<Height>(p.from_row(row), marks.data());
  };
  const auto dense = [&]<int Height>(Index row) { multiply_dense<Height>(p.from_row(row)); };
  const Index done = skips ? for_each_strip<tallest_strip>(rows, sparse)
                           : for_each_strip<tallest_tile>(rows, dense);
  if (done < rows) {
    multiply_last_rows(p.from_row(done), rows - done);
  }
}

/// Rows of `out` from `row` on, as dot products: `Count` at a time, then one at a time.
template <int Count>
void set_rows_of_dots(Matrix& out, const ConstMatrix& left, const ConstMatrix& right, Finish finish,
                      Index row = 0) {
  const Index terms = left.rows();
  const Index stride = left.outerStride();
  for (; row + Count <= out.rows(); row += Count) {
    const float* weights = left.col(row).data();
    for (Index column = 0; column < out.cols(); ++column) {
      const float* in = right.col(column).data();
      std::array<Register, Count> sums = zeros<Count>();
      Index term = 0;
      for (; term + lanes <= terms; term += lanes) {
        for (int y = 0; y < Count; ++y) {
          sums[y] = simd::MulAdd(load(weights + (y * stride) + term), load(in + term), sums[y]);
        }
      }
      std::array<float, Count> totals{};
      for (int y = 0; y < Count; ++y) {
        totals[y] = finish.bias[row + y] + sum_of_lanes(sums[y]);
      }
      for (; term < terms; ++term) {
        for (int y = 0; y < Count; ++y) {
          totals[y] += weights[(y * stride) + term] * in[term];
        }
      }
      for (int y = 0; y < Count; ++y) {
        out(row + y, column) = std::max(totals[y], finish.floor);
      }
    }
  }
  if constexpr (Count > 1) {
    set_rows_of_dots<1>(out, left, right, finish, row);
  }
}

}  // namespace

void multiply(Matrix out, const ConstMatrix& left, Right right, Finish finish) {
  thread_local std::vector<float> no_bias;
  if (finish.bias == nullptr && !finish.adds) {
    no_bias.resize(std::max<std::size_t>(no_bias.size(), out.rows()));
    finish.bias = no_bias.data();
  }
  for (Index term = 0; term < left.cols(); term += terms_per_pass) {
    const bool from_bias = term == 0 && !finish.adds;
    const bool is_last = term + terms_per_pass >= left.cols();
    multiply_pass({.out = out.data(),
                   .start = from_bias ? finish.bias : out.data(),
                   .left = left.col(term).data(),
                   .right = right.numbers + (term * right.term_stride),
                   .out_stride = out.outerStride(),
                   .start_stride = from_bias ? 0 : out.outerStride(),
                   .left_stride = left.outerStride(),
                   .right_term_stride = right.term_stride,
                   .right_column_stride = right.column_stride,
                   .terms = std::min(terms_per_pass, left.cols() - term),
                   .columns = out.cols(),
                   .floor = is_last ? finish.floor : Finish().floor},
                  out.rows(), finish.zeros);
  }
}

void set_dot_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right,
                      Finish finish) {
  multiply_adds_on_this_thread() += out.size() * left.rows();
  set_rows_of_dots<column_count>(out, left, right, finish);
}

void set_dot_products_where(const ConstMatrix& wanted, Matrix out, const ConstMatrix& left,
                            const ConstMatrix& right) {
  out.setZero();
  for (Index column = 0; column < out.cols(); ++column) {
    for (Index first = 0; first < out.rows(); first += word_size) {
      std::uint64_t word = 0;
      for (Index row = first; row < std::min(first + word_size, out.rows()); ++row) {
        word |= std::uint64_t{wanted(row, column) != 0} << (row - first);
      }
      multiply_adds_on_this_thread() += std::popcount(word) * left.rows();
      for (; word != 0; word &= word - 1) {
        const Index row = first + std::countr_zero(word);
        out(row, column) = Eigen::VectorXf::Map(left.col(row).data(), left.rows())
                               .dot(Eigen::VectorXf::Map(right.col(column).data(), left.rows()));
      }
    }
  }
}

void add_columns(float* sums, const ConstMatrix& in) {
  const Index done = for_each_strip<tallest_strip>(in.rows(), [&]<int Height>(Index row) {
    Strip<Height> strip(sums + row);
    for (Index column = 0; column < in.cols(); ++column) {
      strip.add(&in.coeffRef(row, column));
    }
    strip.store(sums + row);
  });
  for (Index row = done; row < in.rows(); ++row) {
    sums[row] += in.row(row).sum();
  }
}

void set_transposed(Matrix out, const ConstMatrix& in) {
  // Eigen turns a square block of a fixed size in registers.
  const Index rows = in.rows() / lanes * lanes;
  const Index columns = in.cols() / lanes * lanes;
  for (Index x = 0; x < columns; x += lanes) {
    for (Index y = 0; y < rows; y += lanes) {
      Eigen::Matrix<float, lanes, lanes> square = in.block<lanes, lanes>(y, x);
      square.transposeInPlace();
      out.block<lanes, lanes>(x, y) = square;
    }
  }
  out.rightCols(in.rows() - rows) = in.bottomRows(in.rows() - rows).transpose();
  out.bottomRows(in.cols() - columns) = in.rightCols(in.cols() - columns).transpose();
}

}  // namespace c4::eigen

namespace c4 {

void multiply_dense_matrices() {
  static const Eigen::MatrixXf operand = Eigen::MatrixXf::Ones(192, 192);
  thread_local Eigen::MatrixXf out(192, 192);
  eigen::multiply(out, operand, eigen::as_it_is(operand), {});
}

}  // namespace c4
