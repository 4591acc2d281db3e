#include "nn/eigen/products.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

// A tile's sums, one column of the left operand and one right-hand number fill the registers.
constexpr int tallest_tile = lanes == 16 ? 4 : 2;
constexpr int widest_tile = 6;
/// So many terms of a strip of the left operand stay in the cache while all columns use them.
template <class Number>
constexpr Index terms_per_pass = std::same_as<Number, float> ? 256 : fixed_point_terms;
constexpr Index word_size = 64;

/// out = max(floor, start + left * right).
template <class Number>
struct Product {
  float* out;
  const float* start;
  const Number* left;
  const Number* right;
  const float* row_units;  // of integers
  const float* column_units;
  Index out_stride, start_stride, left_stride;
  Index right_term_stride, right_column_stride;
  Index terms, columns;
  float floor;

  static constexpr bool is_float = std::same_as<Number, float>;

  [[nodiscard]] Product from_row(Index row) const {
    Product lower = *this;
    lower.out += row;
    lower.start += row;
    lower.left += row;
    lower.row_units += is_float ? 0 : row;
    return lower;
  }

  template <int Height>
  [[nodiscard, gnu::always_inline]] Strip<Height, Number> begin(Index column) const {
    if constexpr (is_float) {
      return Strip<Height>(start + (column * start_stride));
    } else {
      return {};
    }
  }

  [[gnu::always_inline]] void end(Index column, const auto& sums) const {
    const float* const from = start + (column * start_stride);
    float* const to = out + (column * out_stride);
    const Register unit = simd::Set(floats, is_float ? 1 : column_units[column] * fixed_point_one);
    sums.for_each([&](int row, Register sum) {
      if constexpr (!is_float) {
        sum = simd::MulAdd(sum * load(row_units + row), unit, load(from + row));
      }
      simd::StoreU(raised_to(floor, sum), floats, to + row);
    });
  }
};

template <int Height, int Width, class Number>
[[gnu::always_inline]] inline void multiply_tile(const Product<Number>& p, Index column) {
  std::array<Strip<Height, Number>, Width> sums;
  unrolled<Width>([&](int x) { sums[x] = p.template begin<Height>(column + x); });
  const Number* left = p.left;
  const Number* right = p.right + (column * p.right_column_stride);
  for (Index term = 0; term < p.terms; ++term) {
    unrolled<Width>([&](int x) { sums[x].add(left, right[x * p.right_column_stride]); });
    left += p.left_stride;
    right += p.right_term_stride;
  }
  unrolled<Width>([&](int x) { p.end(column + x, sums[x]); });
}

template <int Height, int Width, class Number>
[[gnu::noinline]] void multiply_dense(const Product<Number>& whole, Index row, Index column = 0) {
  const Product p = whole.from_row(row);
  // Two tiles of middling width are quicker than a wide and a thin one.
  const Index least = Width > 4 && p.columns - column == widest_tile + 1 ? widest_tile + 2 : Width;
  for (; column + least <= p.columns; column += Width) {
    multiply_tile<Height, Width>(p, column);
  }
  if constexpr (Width > 1) {
    if (column < p.columns) {
      multiply_dense<Height, Width - 1>(whole, row, column);
    }
  }
}

/// For rows too few for a register.
template <class Number>
void multiply_last_rows(const Product<Number>& p, Index done, Index all) {
  constexpr Index height = lanes_for<Number>;
  if (done > 0 && p.start != p.out) {
    multiply_dense<1, widest_tile>(p, all - height);  // and some of the others again
    return;
  }
  // They go through copies that are a register tall.
  thread_local std::vector<Number> left;
  thread_local std::vector<float> out;
  left.assign(height * p.terms, 0);
  out.assign(height * p.columns, 0);
  const Product last = p.from_row(done);
  Product padded = last;
  padded.left = left.data();
  padded.start = padded.out = out.data();
  padded.left_stride = padded.start_stride = padded.out_stride = height;
  for (Index row = 0; row < all - done; ++row) {
    for (Index term = 0; term < p.terms; ++term) {
      left[(term * height) + row] = last.left[(term * p.left_stride) + row];
    }
    for (Index column = 0; column < p.columns; ++column) {
      out[(column * height) + row] = last.start[(column * p.start_stride) + row];
    }
  }
  multiply_dense<1, widest_tile>(padded, 0);
  for (Index row = 0; row < all - done; ++row) {
    for (Index column = 0; column < p.columns; ++column) {
      last.out[(column * p.out_stride) + row] = out[(column * height) + row];
    }
  }
}

// Each `mark_` function sets a bit for each number of the right operand that is not zero. The word
// for 64 terms of a column is at `word * columns + column`.

template <class Number>
void mark_down_columns(const Product<Number>& whole, std::uint64_t* marks) {
  const Product p = whole;
  constexpr Index height = lanes_for<Number>;
  for (Index first = 0; first < p.terms; first += word_size, marks += p.columns) {
    const Index count = std::min(word_size, p.terms - first);
    // Rounded columns are padded to whole registers.
    const Index by_registers = (p.is_float ? count : count + height - 1) / height * height;
    for (Index column = 0; column < p.columns; ++column) {
      const Number* terms = p.right + (column * p.right_column_stride) + first;
      std::uint64_t word = 0;
      if (by_registers == word_size) {
        unrolled<word_size / height>(
            [&](int i) { word |= nonzero_lanes(terms + (i * height)) << (i * height); });
      } else {
        for (Index term = 0; term < by_registers; term += height) {
          word |= nonzero_lanes(terms + term) << term;
        }
        for (Index term = by_registers; term < count; ++term) {
          word |= std::uint64_t{terms[term] != 0} << term;
        }
        word &= ~std::uint64_t{0} >> (word_size - count);
      }
      marks[column] = word;
    }
  }
}

/// Gathers bits in integers as wide as the numbers, so that a register takes many columns at once.
template <class Number>
void mark_across_columns(const Product<Number>& whole, std::uint64_t* marks) {
  const Product p = whole;
  using Bits = hwy::MakeUnsigned<Number>;
  constexpr Index size = std::numeric_limits<Bits>::digits;
  thread_local std::vector<Bits> storage;
  for (Index first = 0; first < p.terms; first += size) {
    storage.assign(p.columns, 0);
    Bits* __restrict const bits = storage.data();
    for (Index term = first; term < std::min(first + size, p.terms); ++term) {
      const Number* __restrict const row = p.right + (term * p.right_term_stride);
      const auto bit = static_cast<Bits>(1U << (term - first));
      for (Index column = 0; column < p.columns; ++column) {
        bits[column] |= row[column] != 0 ? bit : Bits{0};
      }
    }
    std::uint64_t* const words = marks + (first / word_size * p.columns);
    for (Index column = 0; column < p.columns; ++column) {
      words[column] |= std::uint64_t{bits[column]} << (first % word_size);
    }
  }
}

/// Returns how many there are.
template <class Number>
Index mark_nonzeros(const Product<Number>& p, std::vector<std::uint64_t>& marks) {
  marks.resize((p.terms + word_size - 1) / word_size * p.columns);
  if (p.right_term_stride == 1) {
    mark_down_columns(p, marks.data());
  } else {
    std::ranges::fill(marks, 0);
    mark_across_columns(p, marks.data());
  }
  Index nonzeros = 0;
  for (const std::uint64_t word : marks) {
    nonzeros += std::popcount(word);
  }
  return nonzeros;
}

template <int Height, class Number>
[[gnu::noinline]] void multiply_sparse(const Product<Number>& whole, Index row,
                                       const std::uint64_t* marks) {
  const Product p = whole.from_row(row);
  for (Index column = 0; column < p.columns; ++column) {
    Strip sums = p.template begin<Height>(column);
    const Number* left = p.left;
    const Number* right = p.right + (column * p.right_column_stride);
    const std::uint64_t* word = marks + column;
    for (Index first = 0; first < p.terms; first += word_size, word += p.columns) {
      for (std::uint64_t rest = *word; rest != 0; rest &= rest - 1) {
        const Index term = first + std::countr_zero(rest);
        sums.add(left + (term * p.left_stride), right[term * p.right_term_stride]);
      }
    }
    p.end(column, sums);
  }
}

template <class Number>
void multiply_pass(const Product<Number>& p, Index rows, Zeros zeros) {
  thread_local std::vector<std::uint64_t> marks;
  const Index all = p.terms * p.columns;
  const bool is_tall = zeros == Zeros::maybe_many && rows >= 4 * lanes_for<Number>;
  const Index nonzeros = is_tall ? mark_nonzeros(p, marks) : all;
  // A sparse term costs about two dense ones, since no other column shares the load of its weights.
  // A dense product pays for those loads once, as if it had two more columns.
  const bool skips = is_tall && 2 * nonzeros < all + (2 * p.terms);
  multiply_adds_on_this_thread() += rows * (skips ? nonzeros : all);
  const auto sparse = [&]<int Height>(Index row) { multiply_sparse<Height>(p, row, marks.data()); };
  const auto in_tiles = [&]<int Height>(Index row) { multiply_dense<Height, widest_tile>(p, row); };
  const Index done = skips ? for_each_strip<tallest_strip, Number>(rows, sparse)
                           : for_each_strip<tallest_tile, Number>(rows, in_tiles);
  if (done < rows) {
    multiply_last_rows(p, done, rows);
  }
}

/// `set_operands(product, first term)` completes the product for each pass.
template <class Number>
void multiply_in_passes(Matrix& out, Index terms, Finish finish, auto set_operands) {
  thread_local std::vector<float> no_bias;
  if (finish.bias == nullptr && !finish.adds) {
    no_bias.resize(std::max<std::size_t>(no_bias.size(), out.rows()));
    finish.bias = no_bias.data();
  }
  constexpr Index most = terms_per_pass<Number>;
  for (Index first = 0; first < terms; first += most) {
    const bool from_bias = first == 0 && !finish.adds;
    Product<Number> product{.out = out.data(),
                            .start = from_bias ? finish.bias : out.data(),
                            .out_stride = out.outerStride(),
                            .start_stride = from_bias ? 0 : out.outerStride(),
                            .terms = std::min(most, terms - first),
                            .columns = out.cols(),
                            .floor = first + most >= terms ? finish.floor : Finish().floor};
    set_operands(product, first);
    multiply_pass(product, out.rows(), finish.zeros);
  }
}

/// Calls `visit(row, column)`, which makes so many multiply-adds.
void for_each_nonzero(const ConstMatrix& matrix, Index work, const auto& visit) {
  thread_local std::vector<std::uint64_t> marks;
  const Product<float> of_marks{.right = matrix.data(),
                                .right_term_stride = 1,
                                .right_column_stride = matrix.outerStride(),
                                .terms = matrix.rows(),
                                .columns = matrix.cols()};
  multiply_adds_on_this_thread() += work * mark_nonzeros(of_marks, marks);
  const std::uint64_t* word = marks.data();
  for (Index first = 0; first < matrix.rows(); first += word_size) {
    for (Index column = 0; column < matrix.cols(); ++column, ++word) {
      for (std::uint64_t rest = *word; rest != 0; rest &= rest - 1) {
        visit(first + std::countr_zero(rest), column);
      }
    }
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
        totals[y] = finish.bias[row + y] + simd::ReduceSum(floats, sums[y]);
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

void multiply(Matrix out, const ConstMatrix& left, const Right& right, Finish finish) {
  multiply_in_passes<float>(out, left.cols(), finish, [&](Product<float>& p, Index first) {
    p.left = left.col(first).data();
    p.left_stride = left.outerStride();
    p.right_term_stride = right.is_transposed ? right.matrix.outerStride() : 1;
    p.right_column_stride = right.is_transposed ? 1 : right.matrix.outerStride();
    p.right = right.matrix.data() + (first * p.right_term_stride);
  });
}

void multiply(Matrix out, const Rounded& left, const Right& right, Finish finish) {
  thread_local Rounded storage;
  multiply_in_passes<std::int16_t>(
      out, left.columns, finish, [&, &part = storage](Product<std::int16_t>& p, Index first) {
        if (right.is_transposed) {
          part.round_rows(right.matrix.middleCols(first, p.terms));
        } else {
          part.round_columns(right.matrix.middleRows(first, p.terms));
        }
        p.left = &left.numbers[first * left.stride];
        p.left_stride = left.stride;
        p.row_units = &left.units[first / fixed_point_terms * left.stride];
        p.right = part.numbers.data();
        p.right_term_stride = right.is_transposed ? part.stride : 1;
        p.right_column_stride = right.is_transposed ? 1 : part.stride;
        p.column_units = part.units.data();
      });
}

void set_dot_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right,
                      Finish finish) {
  multiply_adds_on_this_thread() += out.size() * left.rows();
  set_rows_of_dots<column_count>(out, left, right, finish);
}

void set_dot_products_where(const ConstMatrix& wanted, Matrix out, const ConstMatrix& left,
                            const ConstMatrix& right) {
  out.setZero();
  const Index terms = left.rows();
  for_each_nonzero(wanted, terms, [&](Index row, Index column) {
    const float* const one = left.col(row).data();
    const float* const other = right.col(column).data();
    std::array<Register, 4> sums = zeros<4>();
    Index term = 0;
    for (; term + (4 * lanes) <= terms; term += 4 * lanes) {
      unrolled<4>([&](int i) {
        sums[i] =
            simd::MulAdd(load(one + term + (i * lanes)), load(other + term + (i * lanes)), sums[i]);
      });
    }
    out(row, column) =
        std::inner_product(one + term, one + terms, other + term,
                           simd::ReduceSum(floats, sums[0] + sums[1] + (sums[2] + sums[3])));
  });
}

void add_outer_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right) {
  const Index rows = out.rows();
  for_each_nonzero(
      right, rows,
      [rows, left, right, first = out.data(), stride = out.outerStride()](Index row, Index column) {
        float* const to = first + (row * stride);
        const float* const from = left.col(column).data();
        const float factor = right(row, column);
        const Index done = for_each_strip<tallest_strip>(rows, [=]<int Height>(Index y) {
          Strip<Height> sums(to + y);
          sums.add(from + y, factor);
          sums.store(to + y);
        });
        for (Index y = done; y < rows; ++y) {
          to[y] += factor * from[y];
        }
      });
}

void add_columns(float* sums, const ConstMatrix& in) {
  const Index done = for_each_strip<tallest_strip>(in.rows(), [&]<int Height>(Index row) {
    Strip<Height> strip(sums + row);
    for (Index column = 0; column < in.cols(); ++column) {
      strip.add(in.col(column).data() + row);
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
