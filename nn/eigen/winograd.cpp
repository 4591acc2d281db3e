// 3×3 convolutions by Winograd's method (Lavin and Gray, 2016). The board is cut into tiles of 3
// rows by 4 columns. Tiles and windows are turned into 30 points each, where a convolution is one
// product a point. On 7×6 that is 120 for a pair of channels, where the plain way takes 378.

#include <utility>

#include "nn/eigen/pass.hpp"
#include "nn/eigen/products.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace winograd {
namespace {

template <std::size_t Rows, std::size_t Columns>
using Factors = std::array<std::array<float, Columns>, Rows>;

template <std::size_t Rows, std::size_t Columns>
constexpr Factors<Columns, Rows> transposed(const Factors<Rows, Columns>& factors) {
  Factors<Columns, Rows> result{};
  for (std::size_t i = 0; i < Rows * Columns; ++i) {
    result[i % Columns][i / Columns] = factors[i / Columns][i % Columns];
  }
  return result;
}

// Along one direction, a tile's outputs are  outputs × ((taps × filter) ⊙ (inputs × cells)),
// where ⊙ multiplies point by point. `inputs` and `taps` evaluate two polynomials at some points,
// and `outputs` interpolates their product. In two directions, each matrix acts from both sides.
// Up the board the points are 0, 1, -1, 2 and infinity. Across it there is also -2.
constexpr Factors<5, 5> inputs_up{
    {{2, -1, -2, 1, 0}, {0, -2, -1, 1, 0}, {0, 2, -3, 1, 0}, {0, -1, 0, 1, 0}, {0, 2, -1, -2, 1}}};
constexpr Factors<5, 3> taps_up{{{1 / 2.F, 0, 0},
                                 {-1 / 2.F, -1 / 2.F, -1 / 2.F},
                                 {-1 / 6.F, 1 / 6.F, -1 / 6.F},
                                 {1 / 6.F, 1 / 3.F, 2 / 3.F},
                                 {0, 0, 1}}};
constexpr Factors<3, 5> outputs_up{{{1, 1, 1, 1, 0}, {0, 1, -1, 2, 0}, {0, 1, 1, 4, 1}}};

constexpr Factors<6, 6> inputs_across{{{4, 0, -5, 0, 1, 0},
                                       {0, -4, -4, 1, 1, 0},
                                       {0, 4, -4, -1, 1, 0},
                                       {0, -2, -1, 2, 1, 0},
                                       {0, 2, -1, -2, 1, 0},
                                       {0, 4, 0, -5, 0, 1}}};
constexpr Factors<6, 3> taps_across{{{1 / 4.F, 0, 0},
                                     {-1 / 6.F, -1 / 6.F, -1 / 6.F},
                                     {-1 / 6.F, 1 / 6.F, -1 / 6.F},
                                     {1 / 24.F, 1 / 12.F, 1 / 6.F},
                                     {1 / 24.F, -1 / 12.F, 1 / 6.F},
                                     {0, 0, 1}}};
constexpr Factors<4, 6> outputs_across{
    {{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};

constexpr int taps = 3;
constexpr int tile_rows = outputs_up.size();
constexpr int tile_columns = outputs_across.size();
constexpr int tiles_across = (column_count + tile_columns - 1) / tile_columns;
constexpr int tiles = tiles_across * ((row_count + tile_rows - 1) / tile_rows);
constexpr int points_across = inputs_across.size();
constexpr int points = inputs_up.size() * points_across;

/// The points of this many positions stay in the second-level cache, with the weights.
constexpr Index positions_at_once = 24 / tiles;

/// What lies beyond the board: a zero that costs nothing to add.
struct Nothing {};
template <class Value>
concept Something = !std::same_as<std::remove_const_t<Value>, Nothing>;

/// The sum of Row[i] * term(i), from `I` on.
template <auto Row, int I = 0>
[[gnu::always_inline]] inline auto weighted(auto term, auto sum) {
  if constexpr (I == Row.size()) {
    return sum;
  } else {
    const auto value = term(std::integral_constant<int, I>());
    constexpr float factor = Row[I];
    if constexpr (factor == 0 || !Something<decltype(value)>) {
      return weighted<Row, I + 1>(term, sum);
    } else if constexpr (!Something<decltype(sum)>) {
      return weighted<Row, I + 1>(term, value * simd::Set(floats, factor));
    } else {
      return weighted<Row, I + 1>(term, simd::MulAdd(value, simd::Set(floats, factor), sum));
    }
  }
}

/// Calls `put(y, x, value)` for each entry of Up * M * Across transposed. `get(y, x)` gives M's.
template <auto Up, auto Across>
[[gnu::always_inline]] inline void transform(auto get, auto put) {
  constexpr std::size_t width = Across[0].size();
  std::array<std::array<Register, width>, Up.size()> up_times_m;
  const auto down_column = [&](auto y, auto x) {
    return weighted<Up[y]>([&](auto i) { return get(i, x); }, Nothing());
  };
  // First Up * M, of which only the entries that are not Nothing are kept.
  unrolled<width>([&](auto x) {
    unrolled<Up.size()>([&](auto y) {
      if constexpr (Something<decltype(down_column(y, x))>) {
        up_times_m[y][x] = down_column(y, x);
      }
    });
  });
  // Then each row of that, times Across transposed.
  unrolled<Up.size()>([&](auto y) {
    const auto entry = [&](auto i) {
      if constexpr (Something<decltype(down_column(y, i))>) {
        return up_times_m[y][i];
      } else {
        return Nothing();
      }
    };
    unrolled<Across.size()>([&](auto x) {
      if constexpr (Something<decltype(weighted<Across[x]>(entry, Nothing()))>) {
        put(y, x, weighted<Across[x]>(entry, Nothing()));
      } else {
        put(y, x, simd::Zero(floats));
      }
    });
  });
}

/// The cell at a place in a tile that has a margin around it, or -1 if that is off the board.
constexpr int cell_of_tile(int tile, int margin, int y, int x) {
  const int row = (tile / tiles_across * tile_rows) + y - margin;
  const int column = (tile % tiles_across * tile_columns) + x - margin;
  return row >= 0 && row < row_count && column >= 0 && column < column_count
             ? (row * column_count) + column
             : -1;
}

/// Some positions at each point: a row for each channel, and a column for each of their tiles.
class Points {
 public:
  void reshape(Index channels, Index positions) {
    channels_ = channels;
    columns_ = positions * tiles;
    // Points a multiple of 4 KB apart would evict each other from the cache.
    stride_ = (channels * columns_) + 16;
    data_ = buffer_.reshape(stride_, points).data();
  }

  [[nodiscard]] Eigen::Map<Eigen::MatrixXf> at(int point) const {
    return {data_ + (point * stride_), channels_, columns_};
  }

  /// From the cells of positions that lie side by side.
  template <auto Up, auto Across, int Margin>
  void gather(const float* cells) const {
    for_each_tile([=, channels = channels_, stride = stride_](auto tile, Index from, float* to) {
      transform<Up, Across>(
          [&](auto y, auto x) {
            constexpr int cell = cell_of_tile(decltype(tile)(), Margin, y, x);
            if constexpr (cell >= 0) {
              return load(cells + from + (cell * channels));
            } else {
              return Nothing();
            }
          },
          [&](int y, int x, Register value) {
            simd::StoreU(value, floats, to + (((y * points_across) + x) * stride));
          });
    });
  }

  /// Calls `put(place, channel, value)` for a register of channels at a time.
  template <auto Up, auto Across, int Margin>
  void scatter(auto put) const {
    for_each_tile([=, channels = channels_, stride = stride_](auto tile, Index to, float* from) {
      const Index channel = to % channels;
      transform<Up, Across>(
          [&](int y, int x) { return load(from + (((y * points_across) + x) * stride)); },
          [&](int y, int x, Register value) {
            if (const int cell = cell_of_tile(tile, Margin, y, x); cell >= 0) {
              put(to + (cell * channels), channel, value);
            }
          });
    });
  }

 private:
  /// Gives the place of a register of channels in its position's first cell, and in the first
  /// point.
  void for_each_tile(auto visit) const {
    for (Index position = 0; position < columns_ / tiles; ++position) {
      unrolled<tiles>([&](auto tile) {
        for (Index channel = 0; channel < channels_; channel += lanes) {
          visit(tile, (position * cell_count * channels_) + channel,
                data_ + (((position * tiles) + tile) * channels_) + channel);
        }
      });
    }
  }

  Buffer buffer_;
  float* data_ = nullptr;
  Index channels_ = 0, columns_ = 0, stride_ = 0;
};

/// Turns matrices that lie side by side, each of `size` numbers, into others. With `adds`, what
/// was there stays.
template <auto Up, auto Across>
void transform_matrices(const float* from, float* to, Index size, bool adds) {
  for (Index at = 0; at < size; at += lanes) {
    transform<Up, Across>(
        [&](int y, int x) { return load(from + (((y * Across[0].size()) + x) * size) + at); },
        [&](int y, int x, Register value) {
          float* const place = to + (((y * Across.size()) + x) * size) + at;
          simd::StoreU(adds ? value + load(place) : value, floats, place);
        });
  }
}

/// The weights at each point, side by side.
void prepare(const Step& step, Weights& weights) {
  const Batch weight = weights.array(step.inputs[1]);
  Eigen::MatrixXf& at_points = weights.prepared(step.inputs[1]).floats;
  at_points.resize(weight.rows(), weight.cols() / (taps * taps) * points);
  transform_matrices<taps_up, taps_across>(weight.data(), at_points.data(),
                                           at_points.size() / points, false);
}

void forward(const Step& step, Pass& pass) {
  const Eigen::MatrixXf& at_points = pass.weights().prepared(step.inputs[1]).floats;
  const Batch in = pass.output(step.inputs[0]);
  Batch out = pass.output(step);
  const Index inputs = in.rows() / cell_count;
  thread_local Points tiles_in;
  thread_local Points tiles_out;
  for (Index first = 0; first < in.cols(); first += positions_at_once) {
    const Index count = std::min(positions_at_once, in.cols() - first);
    tiles_in.reshape(inputs, count);
    tiles_out.reshape(at_points.rows(), count);
    tiles_in.gather<inputs_up, inputs_across, 1>(in.col(first).data());
    for (int point = 0; point < points; ++point) {
      multiply(tiles_out.at(point), at_points.middleCols(point * inputs, inputs),
               as_it_is(tiles_in.at(point)), {.zeros = Zeros::few});
    }
    tiles_out.scatter<outputs_up, outputs_across, 0>(
        [bias = pass.weights().array(step.inputs[2]).data(), cells = out.col(first).data(),
         floor = floor_of(step)](Index place, Index channel, Register value) {
          simd::StoreU(raised_to(floor, value + load(bias + channel)), floats, cells + place);
        });
  }
}

void backward(const Step& step, Pass& pass) {
  const Eigen::MatrixXf& at_points = pass.weights().prepared(step.inputs[1]).floats;
  const Batch in = pass.output(step.inputs[0]);
  const Batch errors = pass.error(step);
  const Index inputs = in.rows() / cell_count;
  const Index outputs = at_points.rows();
  float* const input_errors =
      pass.wants_error(step.inputs[0]) ? pass.summed_error_of(step.inputs[0]).data() : nullptr;
  thread_local Points tiles_in;
  thread_local Points tiles_out;
  thread_local std::array<Buffer, 2> buffers;
  Batch gradient_at_points = buffers[0].reshape(outputs, inputs * points);
  Batch transposed_weights = buffers[1].reshape(inputs, outputs * points);
  for (int point = 0; point < points; ++point) {
    set_transposed(transposed_weights.middleCols(point * outputs, outputs),
                   at_points.middleCols(point * inputs, inputs));
  }
  for (Index first = 0; first < in.cols(); first += positions_at_once) {
    const Index count = std::min(positions_at_once, in.cols() - first);
    tiles_in.reshape(inputs, count);
    tiles_out.reshape(outputs, count);
    tiles_in.gather<inputs_up, inputs_across, 1>(in.col(first).data());
    tiles_out.gather<transposed(outputs_up), transposed(outputs_across), 0>(
        errors.col(first).data());
    for (int point = 0; point < points; ++point) {
      multiply(gradient_at_points.middleCols(point * inputs, inputs), tiles_out.at(point),
               eigen::transposed(tiles_in.at(point)), {.adds = first > 0, .zeros = Zeros::few});
      multiply(tiles_in.at(point), transposed_weights.middleCols(point * outputs, outputs),
               as_it_is(tiles_out.at(point)), {.zeros = Zeros::few});
    }
    if (input_errors != nullptr) {
      tiles_in.scatter<transposed(inputs_up), transposed(inputs_across), 1>(
          [cells = input_errors + (first * in.rows())](Index place, Index /*channel*/,
                                                       Register value) {
            simd::StoreU(value + load(cells + place), floats, cells + place);
          });
    }
  }
  if (pass.wants_error(step.inputs[1])) {
    auto [gradient, adds] = pass.error_of(step.inputs[1]);
    transform_matrices<transposed(taps_up), transposed(taps_across)>(
        gradient_at_points.data(), gradient.data(), inputs * outputs, adds);
  }
  add_bias_gradient(step, pass);
}

}  // namespace
}  // namespace winograd

bool fills_registers(int channels) { return channels % lanes == 0 && channels > most_narrow; }

const Operation convolution{.forward = winograd::forward,
                            .backward = winograd::backward,
                            .prepare = winograd::prepare,
                            .takes_relu = true};

}  // namespace c4::eigen
