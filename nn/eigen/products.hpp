#pragma once

#include <Eigen/Core>

/// The matrix products of layers. At their sizes a general library spends as long on packing its
/// operands as on multiplying them, and cannot skip the zeros that a ReLU leaves in `right`. Each
/// sum has one order, whatever the batch's size and whether or not zeros are skipped.
namespace c4::eigen {

using Matrix = Eigen::Ref<Eigen::MatrixXf>;
using ConstMatrix = Eigen::Ref<const Eigen::MatrixXf>;

/// Whether to look for zeros in the right operand.
enum class Zeros : bool { few, maybe_many };

/// What a layer does around its product.
struct Finish {
  const float* bias = nullptr;  ///< one for each row
  bool adds = false;            ///< to what is there, in place of a bias
  float floor = -std::numeric_limits<float>::infinity();
  Zeros zeros = Zeros::maybe_many;
};

/// A right operand, whose size follows from the others'.
struct Right {
  const float* numbers = nullptr;
  Eigen::Index term_stride = 1;
  Eigen::Index column_stride = 1;
};
inline Right as_it_is(const ConstMatrix& right) { return {right.data(), 1, right.outerStride()}; }
inline Right transposed(const ConstMatrix& right) { return {right.data(), right.outerStride(), 1}; }

/// out = max(floor, bias + left * right).
void multiply(Matrix out, const ConstMatrix& left, Right right, Finish finish);

/// out = max(floor, bias + left.transpose() * right), for an `out` of a few rows.
void set_dot_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right, Finish finish);

/// out = left.transpose() * right where `wanted` is not zero, and zero elsewhere.
void set_dot_products_where(const ConstMatrix& wanted, Matrix out, const ConstMatrix& left,
                            const ConstMatrix& right);

/// Adds each of its columns to `sums`.
void add_columns(float* sums, const ConstMatrix& in);

/// out = in.transpose().
void set_transposed(Matrix out, const ConstMatrix& in);

}  // namespace c4::eigen
