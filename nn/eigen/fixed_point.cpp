#include "nn/eigen/fixed_point.hpp"

#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

/// The rest is room for all roundings to go the same way.
constexpr float full_length = 32600;

/// Squares of smaller numbers vanish, and a length must not be too short for them.
constexpr float least_square = 1e-30F;

constexpr int pair = 2 * lanes;

/// An odd number of cache lines, so that columns do not evict each other.
Index stride_for(Index rows) { return ((rows + 31) & -32) | (rows > 32 ? 32 : 0); }

/// Of the rows from this one on, as far as there are any. The others are zeros.
template <bool IsWhole>
Register load_rows(const float* column, Index row, Index height) {
  return IsWhole ? load(column + row)
                 : simd::LoadN(floats, column + row, std::max<Index>(0, height - row));
}

/// Calls `visit<IsWhole>(row)` for each two registers of rows.
void for_each_pair(Index rows, auto visit) {
  Index row = 0;
  for (; row + pair <= rows; row += pair) {
    visit.template operator()<true>(row);
  }
  if (row < rows) {
    visit.template operator()<false>(row);
  }
}

void store_rounded(std::array<Register, 2> values, std::array<Register, 2> factors,
                   std::int16_t* to) {
  const auto rounded = [&](int i) {
    // Adding this leaves the nearest whole number in the lowest bits.
    const Register rounder = simd::Set(floats, 0x1.8p23F);
    return simd::BitCast(integers, simd::MulAdd(values[i], factors[i], rounder)) -
           simd::BitCast(integers, rounder);
  };
  simd::StoreU(simd::OrderedDemote2To(shorts, rounded(0), rounded(1)), shorts, to);
}

/// Rounds two registers of rows. Their lengths come from several chains of `fold` over the columns.
template <bool IsWhole>
void round_pair_of_rows(const ConstMatrix& matrix, Index row, Rounded& out, std::int16_t* to,
                        float* units, auto fold, auto length_of) {
  const Index stride = matrix.outerStride();
  const Index columns = matrix.cols();
  const auto at = [data = matrix.data(), stride, row, rows = matrix.rows()](Index column) {
    return std::array{load_rows<IsWhole>(data + (column * stride), row, rows),
                      load_rows<IsWhole>(data + (column * stride), row + lanes, rows)};
  };
  constexpr int chains = 4;  // which keep the adders busy
  std::array<std::array<Register, chains>, 2> folds{zeros<chains>(), zeros<chains>()};
  const auto take = [&](Index column, int chain) {
    const std::array values = at(column);
    folds[0][chain] = fold(folds[0][chain], values[0]);
    folds[1][chain] = fold(folds[1][chain], values[1]);
  };
  Index column = 0;
  for (; column + chains <= columns; column += chains) {
    for (int chain = 0; chain < chains; ++chain) {
      take(column + chain, chain);
    }
  }
  for (; column < columns; ++column) {
    take(column, 0);
  }
  std::array<Register, 2> factors = zeros<2>();
  for (int i = 0; i < 2; ++i) {
    const Register unit = length_of(folds[i]) * simd::Set(floats, 1 / full_length);
    simd::StoreU(unit, floats, units + row + (i * lanes));
    factors[i] = simd::Set(floats, 1) / unit;
  }
  const Index out_stride = out.stride;
  for (column = 0; column < columns; ++column) {
    store_rounded(at(column), factors, to + (column * out_stride) + row);
  }
}

}  // namespace

void Rounded::reshape(const ConstMatrix& like, Index new_stride, Index unit_count) {
  rows = like.rows();
  columns = like.cols();
  stride = new_stride;
  if (numbers.size() < (stride * columns) + pair) {
    numbers.setZero((stride * columns) + pair);
  }
  if (units.size() < unit_count + pair) {
    units.setZero(unit_count + pair);
  }
}

void Rounded::round_rows(const ConstMatrix& matrix) {
  const Index parts = (matrix.cols() + fixed_point_terms - 1) / fixed_point_terms;
  reshape(matrix, stride_for(matrix.rows()), parts * stride_for(matrix.rows()));
  for (Index part = 0; part < parts; ++part) {
    const Index first = part * fixed_point_terms;
    const ConstMatrix own = matrix.middleCols(first, std::min(fixed_point_terms, columns - first));
    for_each_pair(rows, [&]<bool IsWhole>(Index row) {
      round_pair_of_rows<IsWhole>(
          own, row, *this, &numbers[first * stride], &units[part * stride],
          [](Register sum, Register x) { return simd::MulAdd(x, x, sum); },
          [](const auto& sums) {
            return simd::Sqrt(sums[0] + sums[1] + sums[2] + sums[3] +
                              simd::Set(floats, least_square));
          });
    });
  }
}

void Rounded::round_for_sums(const ConstMatrix& matrix, Eigen::Index terms) {
  reshape(matrix, (matrix.rows() + pair - 1) & -pair, matrix.rows());
  // As an integer, a NaN is larger than any number.
  const auto larger = [](Register top, Register x) {
    return simd::BitCast(
        floats, simd::Max(simd::BitCast(integers, top), simd::BitCast(integers, simd::Abs(x))));
  };
  for_each_pair(rows, [&]<bool IsWhole>(Index row) {
    round_pair_of_rows<IsWhole>(
        matrix, row, *this, numbers.data(), units.data(), larger, [&](const auto& tops) {
          return simd::MulAdd(larger(larger(tops[0], tops[1]), larger(tops[2], tops[3])),
                              simd::Set(floats, static_cast<float>(terms)),
                              simd::Set(floats, least_square));
        });
  });
}

void Rounded::round_columns(const ConstMatrix& matrix) {
  const Index height = matrix.rows();
  const Index width = matrix.cols();
  const Index from_stride = matrix.outerStride();
  const Index to_stride = (height + pair - 1) & -pair;
  reshape(matrix, to_stride, 2 * (width + lanes));
  const float* const from = matrix.data();
  std::int16_t* const to = numbers.data();
  float* const sizes = units.data();
  float* const factors = sizes + width + lanes;
  for (Index column = 0; column < width; ++column) {
    std::array<Register, 2> sums = zeros<2>();
    for_each_pair(height, [&]<bool IsWhole>(Index row) {
      for (int i = 0; i < 2; ++i) {
        const Register x =
            load_rows<IsWhole>(from + (column * from_stride), row + (i * lanes), height);
        sums[i] = simd::MulAdd(x, x, sums[i]);
      }
    });
    sizes[column] = simd::ReduceSum(floats, sums[0] + sums[1]);
  }
  for (Index column = 0; column < width; column += lanes) {
    const Register unit = simd::Sqrt(load(sizes + column) + simd::Set(floats, least_square)) *
                          simd::Set(floats, 1 / full_length);
    simd::StoreU(unit, floats, sizes + column);
    simd::StoreU(simd::Set(floats, 1) / unit, floats, factors + column);
  }
  for (Index column = 0; column < width; ++column) {
    const Register factor = simd::Set(floats, factors[column]);
    for_each_pair(height, [&]<bool IsWhole>(Index row) {
      store_rounded({load_rows<IsWhole>(from + (column * from_stride), row, height),
                     load_rows<IsWhole>(from + (column * from_stride), row + lanes, height)},
                    {factor, factor}, to + (column * to_stride) + row);
    });
  }
}

}  // namespace c4::eigen
