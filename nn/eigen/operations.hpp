#pragma once

#include <string_view>

#include "nn/eigen/program.hpp"

/// What a step can do. Each line gives an operation's inputs, and then what it computes for one
/// position. In play, the result never depends on which other positions are computed with it.
namespace c4::eigen {

class Pass;
struct Pooling;
class Weights;

struct Operation {
  void (*forward)(const Step&, Pass&) = nullptr;
  /// From the error of its output to those of its inputs. Null if it passes none on.
  void (*backward)(const Step&, Pass&) = nullptr;
  /// Works out what it needs from an array among its inputs, after each change of the weights.
  void (*prepare)(const Step&, Weights&) = nullptr;
  const Pooling* pooling = nullptr;  ///< if it needs sums over a whole lesson
  bool takes_relu = false;
};

/// No inputs. The board, in the Encoding `sizes[0]`.
extern const Operation board_inputs;

/// Weight, bias. A dense layer on those inputs, with at least `least_input_layer` outputs.
extern const Operation input_layer;
inline constexpr int least_input_layer = 16;

/// Tables, bias. A pattern layer, as nn/architecture.hpp defines it.
extern const Operation pattern_sums;

/// x, weight, bias. The weight has a column for each input. If x is longer, each part goes alone.
extern const Operation dense;

/// The same with a column of the weight for each output, for too few outputs to fill a register.
extern const Operation narrow_dense;
inline constexpr int most_narrow = std::max(column_count, 7);

/// x, weight, bias. A 3×3 convolution by Winograd's method. Each cell has its channels together,
/// and the weight a column for each tap and channel.
extern const Operation convolution;
/// Whether so many channels suit that. Others take `gather` and `dense`.
bool fills_registers(int channels);

/// Any inputs. Copies stretches of `sizes[0]` numbers. Each further size is where a stretch starts
/// in the inputs, as if they lay end to end, or -1 for zeros.
extern const Operation gather;

/// No inputs. Each number is `numbers[1]` with the chance `numbers[0]`, and otherwise `numbers[2]`.
extern const Operation chance;

/// x, y. If y is shorter, it repeats.
extern const Operation addition;

/// x.
extern const Operation hyperbolic_tangent;

/// x, y. Matrices of `sizes[0]` × `sizes[1]` times matrices of `sizes[1]` × `sizes[2]`, all by
/// rows.
extern const Operation matrix_products;

/// x, in rows of `sizes[0]`. If `sizes[1]` is set, the rows' numbers are interleaved.
extern const Operation row_sums, row_maxima;

/// x, in rows of `sizes[0]`.
extern const Operation row_softmax;

/// x, gain, bias. Normalises rows as long as the gain. `numbers[0]` is epsilon.
extern const Operation layer_norm;

/// x, running mean, running variance, count of lessons, gain, bias. Normalises interleaved
/// channels. `numbers` are epsilon and momentum. The frozen one always goes by its running
/// statistics, and the other does in a lesson of one position.
extern const Operation batch_norm, frozen_batch_norm;

/// Any of those, or a formula of catalogue.cpp, which takes its inputs as `addition` or tanh does.
const Operation& operation_named(std::string_view name);

}  // namespace c4::eigen
