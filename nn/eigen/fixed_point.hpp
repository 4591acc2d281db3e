#pragma once

#include <cstdint>

#include <Eigen/Core>

/// Operands of products in 16-bit integers, of which a register holds twice as many as of floats.
///
/// Each row of the left operand and each column of the right is scaled to a length just under 1,
/// with 15 bits after the point. No sum of their products can then pass 1, whatever the numbers
/// are. Each product is rounded to those 15 bits too, so a sum of n terms is off by about n /
/// 100,000 of the size that such sums usually have. bfloat16 is off by about 1 / 400.
namespace c4::eigen {

using Matrix = Eigen::Ref<Eigen::MatrixXf>;

/// Eigen's own Ref could hold a copy, which makes it slow to pass.
struct ConstMatrix : Eigen::Map<const Eigen::MatrixXf, 0, Eigen::OuterStride<>> {
  ConstMatrix(const auto& matrix)  // NOLINT(google-explicit-constructor)
      : Map(matrix.data(), matrix.rows(), matrix.cols(), {matrix.outerStride()}) {}
};

/// A longer sum is taken in parts of so many terms, each with scales of its own.
inline constexpr Eigen::Index fixed_point_terms = 128;

/// What an integer must be divided by to give its share of a length.
inline constexpr float fixed_point_one = 32768;

struct Rounded {
  Eigen::Index rows = 0;
  Eigen::Index columns = 0;
  Eigen::Index stride = 0;  ///< from column to column; the rows that it adds hold nothing
  Eigen::VectorX<std::int16_t> numbers;
  Eigen::VectorXf units;  ///< what 1 stands for

  /// `units` has one for each row, in each part of the columns; the parts are `stride` apart.
  void round_rows(const ConstMatrix& matrix);

  /// `units` has one for each column.
  void round_columns(const ConstMatrix& matrix);

  /// For sums of so many columns, with no products. `units` has one for each row.
  void round_for_sums(const ConstMatrix& matrix, Eigen::Index terms);

 private:
  void reshape(const ConstMatrix& like, Eigen::Index new_stride, Eigen::Index unit_count);
};

}  // namespace c4::eigen
