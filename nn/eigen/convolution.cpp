#include "nn/eigen/layers.hpp"
#include "nn/eigen/products.hpp"
#include "nn/eigen/winograd.hpp"

namespace c4::eigen {
namespace {

/// A column for each cell of each position.
Eigen::Map<Eigen::MatrixXf> by_cell(Batch batch) {
  return {batch.data(), batch.rows() / cell_count, batch.cols() * cell_count};
}

/// Calls `visit(window, cells, count)` for each stretch of numbers that a row of a window shares
/// with the position's cells. What lies beyond the edge is left out.
void for_each_stretch(const Layer& layer, auto visit) {
  const int reach = layer.kernel / 2;
  for (int cell = 0; cell < cell_count; ++cell) {
    const int row = cell / column_count;
    const int column = cell % column_count;
    const int left = std::max(-reach, -column);
    const int count = std::min(reach, column_count - 1 - column) - left + 1;
    for (int up = std::max(-reach, -row); up <= std::min(reach, row_count - 1 - row); ++up) {
      const int tap = ((up + reach) * layer.kernel) + left + reach;
      visit((cell * layer.fan_in()) + (tap * layer.inputs),
            (cell + (up * column_count) + left) * layer.inputs, count * layer.inputs);
    }
  }
}

/// A column for each cell of one position, with the window around it.
Batch windows_of(const Layer& layer, const float* cells) {
  thread_local Buffer buffer;
  Batch windows = buffer.reshape(layer.fan_in(), cell_count);
  windows.setZero();
  for_each_stretch(layer, [&](int to, int from, int count) {
    std::copy_n(cells + from, count, windows.data() + to);
  });
  return windows;
}

}  // namespace

Batch encoded_cells(const Architecture& architecture, std::span<const Board> boards) {
  thread_local std::array<Buffer, 2> buffers;
  const Layer& first = architecture.layers.front();
  Batch planes = buffers[0].reshape(first.input_width(), std::ssize(boards));
  Batch cells = buffers[1].reshape(planes.rows(), planes.cols());
  encode(boards, architecture.encoding, std::span(planes.data(), planes.size()));
  for (Eigen::Index i = 0; i < planes.cols(); ++i) {
    cells.col(i).reshaped(first.inputs, cell_count) =
        planes.col(i).reshaped(cell_count, first.inputs).transpose();
  }
  return cells;
}

void convolve(const Layer& layer, const LayerArrays& arrays, const Batch& in, const Batch* skip,
              float floor, Batch& out) {
  if (winograd::suits(layer)) {
    winograd::convolve(arrays, in, skip, floor, out);
    return;
  }
  const Finish finish{.bias = arrays.bias.data(),
                      .floor = skip != nullptr ? Finish().floor : floor};
  if (layer.kernel == 1) {
    set_product(by_cell(out), arrays.weight, by_cell(in), finish);
  } else {
    for (Eigen::Index i = 0; i < in.cols(); ++i) {
      set_product(by_cell(out).middleCols(i * cell_count, cell_count), arrays.weight,
                  windows_of(layer, in.col(i).data()), finish);
    }
  }
  if (skip != nullptr) {
    out += *skip;
    out = (out.array() < floor).select(floor, out);
  }
}

void pass_down_convolution(const Layer& layer, const LayerArrays& weights, const Batch& errors,
                           const Batch& in, LayerArrays& gradients, Batch* input_errors) {
  gradients.bias += by_cell(errors).rowwise().sum();
  if (winograd::suits(layer) && input_errors != nullptr) {
    winograd::pass_down(weights, errors, in, gradients.weight, *input_errors);
    return;
  }
  thread_local std::array<Buffer, 2> buffers;
  const Batch backwards = buffers[0].reshape(layer.fan_in(), layer.outputs);
  set_transposed(backwards, weights.weight);
  if (layer.kernel == 1 && input_errors != nullptr) {
    add_dense_product_with_transposed(gradients.weight, by_cell(errors), by_cell(in));
    add_product(by_cell(*input_errors), backwards, by_cell(errors));
    return;
  }
  Batch window_errors = buffers[1].reshape(layer.fan_in(), cell_count);
  for (Eigen::Index i = 0; i < in.cols(); ++i) {
    const auto own = by_cell(errors).middleCols(i * cell_count, cell_count);
    add_dense_product_with_transposed(gradients.weight, own, windows_of(layer, in.col(i).data()));
    if (input_errors != nullptr) {
      set_dense_product(window_errors, backwards, own);
      for_each_stretch(layer, [&](int from, int to, int count) {
        input_errors->col(i).segment(to, count) +=
            Eigen::VectorXf::Map(window_errors.data() + from, count);
      });
    }
  }
}

}  // namespace c4::eigen
