#pragma once

#include "nn/eigen/forward.hpp"

/// 3×3 convolutions by Winograd's method (Lavin and Gray, 2016). The board is cut into four tiles
/// of 3 rows by 4 columns. Tiles and windows are turned into 30 points each, where a convolution is
/// one product a point: 120 for a pair of channels, where the plain way takes 378.
namespace c4::eigen::winograd {

/// Whether the layer is such a convolution, with channels that fill whole registers.
bool suits(const Layer& layer);

/// The weights at each point, side by side, for LayerArrays::at_points.
Eigen::MatrixXf at_points(const Eigen::MatrixXf& weight);

/// out = max(floor, convolution + bias + skip).
void convolve(const LayerArrays& layer, const Batch& in, const Batch* skip, float floor,
              Batch& out);

/// Adds the weights' gradient and the errors of the inputs.
void pass_down(const LayerArrays& layer, const Batch& errors, const Batch& in,
               Eigen::MatrixXf& gradient, Batch& input_errors);

}  // namespace c4::eigen::winograd
