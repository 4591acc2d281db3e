#pragma once

#include <span>

#include <Eigen/Core>

/// The arithmetic of dense layers. At their sizes a general library spends as long on packing its
/// operands as on multiplying them. Each sum has one order, whatever the batch's size.
namespace c4::eigen {

using Matrix = Eigen::Ref<Eigen::MatrixXf>;
using ConstMatrix = Eigen::Ref<const Eigen::MatrixXf>;

/// out += left * right.
void add_product(Matrix out, const ConstMatrix& left, const ConstMatrix& right);

/// out += left * right.transpose().
void add_product_with_transposed(Matrix out, const ConstMatrix& left, const ConstMatrix& right);

/// Sets `out` to the bias plus these columns of the weights.
void sum_columns(float* out, const Eigen::VectorXf& bias, const Eigen::MatrixXf& weights,
                 std::span<const int> columns);

/// Adds `values` to each of these columns.
void add_to_columns(Eigen::MatrixXf& sums, std::span<const int> columns, const float* values);

}  // namespace c4::eigen
