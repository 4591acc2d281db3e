#pragma once

#include <Eigen/Core>

/// The matrix products of layers. At their sizes a general library spends as long on packing its
/// operands as on multiplying them, and cannot skip the zeros that a ReLU leaves in `right`. Each
/// sum has one order, whatever the batch's size and whether or not zeros are skipped.
namespace c4::eigen {

using Matrix = Eigen::Ref<Eigen::MatrixXf>;
using ConstMatrix = Eigen::Ref<const Eigen::MatrixXf>;

/// What a layer does around its product.
struct Finish {
  const float* bias = nullptr;  ///< one for each row
  float floor = -std::numeric_limits<float>::infinity();
};

/// out = max(floor, bias + left * right).
void set_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right, Finish finish);

/// out = max(floor, bias + left.transpose() * right), for an `out` of a few rows.
void set_transposed_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right,
                            Finish finish);

/// out += left * right.
void add_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right);

/// out += left * right.transpose().
void add_product_with_transposed(Matrix out, const ConstMatrix& left, const ConstMatrix& right);

// Two more for a `right` with few zeros, which are then not looked for.

void set_dense_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right);
void add_dense_product_with_transposed(Matrix out, const ConstMatrix& left,
                                       const ConstMatrix& right);

/// out = in.transpose().
void set_transposed(Matrix out, const ConstMatrix& in);

}  // namespace c4::eigen
