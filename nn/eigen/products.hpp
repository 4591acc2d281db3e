#pragma once

#include "nn/eigen/fixed_point.hpp"

/// The matrix products of layers. At their sizes a general library spends as long on packing its
/// operands as on multiplying them, and cannot skip the zeros that a ReLU leaves in `right`. Each
/// sum has one order, whatever the batch's size and whether or not zeros are skipped.
namespace c4::eigen {

/// Whether to look for zeros in the right operand.
enum class Zeros : bool { few, maybe_many };

/// What a layer does around its product.
struct Finish {
  const float* bias = nullptr;  ///< one for each row
  bool adds = false;            ///< to what is there, in place of a bias
  float floor = -std::numeric_limits<float>::infinity();
  Zeros zeros = Zeros::maybe_many;
};

struct Right {
  ConstMatrix matrix;
  bool is_transposed = false;
};
inline Right as_it_is(const ConstMatrix& right) { return {right, false}; }
inline Right transposed(const ConstMatrix& right) { return {right, true}; }

/// out = max(floor, bias + left * right).
void multiply(Matrix out, const ConstMatrix& left, const Right& right, Finish finish);

/// The same in 16-bit integers, for a left operand whose rows have been rounded.
void multiply(Matrix out, const Rounded& left, const Right& right, Finish finish);

/// out = max(floor, bias + left.transpose() * right), for an `out` of a few rows.
void set_dot_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right, Finish finish);

/// out = left.transpose() * right where `wanted` is not zero, and zero elsewhere.
void set_dot_products_where(const ConstMatrix& wanted, Matrix out, const ConstMatrix& left,
                            const ConstMatrix& right);

/// out += left * right.transpose(), for operands of a few columns.
void add_outer_products(Matrix out, const ConstMatrix& left, const ConstMatrix& right);

/// Adds each of its columns to `sums`.
void add_columns(float* sums, const ConstMatrix& in);

/// out = in.transpose().
void set_transposed(Matrix out, const ConstMatrix& in);

}  // namespace c4::eigen
