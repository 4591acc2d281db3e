#pragma once

#include <cstdint>
#include <span>

#include "nn/eigen/program.hpp"

/// What a step can do. Each line gives an operation's inputs, and then what it computes for one
/// position. The result never depends on which other positions are computed with it.
namespace c4::eigen {

class Pass;
class Weights;

struct Operation {
  void (*forward)(const Step&, Pass&) = nullptr;
  /// From the error of its output to those of its inputs.
  void (*backward)(const Step&, Pass&) = nullptr;
  /// Works out what it needs from an array among its inputs, after each change of the weights.
  void (*prepare)(const Step&, Weights&) = nullptr;
  bool takes_relu = false;
};

/// No inputs. The board, in the Encoding `sizes[0]`.
extern const Operation board_inputs;

/// Weight, bias. A dense layer on those inputs, with at least `least_input_layer` outputs.
extern const Operation input_layer;
inline constexpr int least_input_layer = 32;

/// Tables, bias. A pattern layer, as nn/architecture.hpp defines it.
extern const Operation pattern_sums;

/// x, weight, bias. The weight has a column for each input. If x is longer, each part goes alone.
extern const Operation dense;

/// The same with a column of the weight for each output, for too few outputs to fill a register.
extern const Operation narrow_dense;
inline constexpr int most_narrow = column_count;

/// x, weight, bias. A 3×3 convolution by Winograd's method. Each cell has its channels together,
/// and the weight a column for each tap and channel.
extern const Operation convolution;
/// Whether so many channels suit that. Others take `gather` and `dense`.
bool fills_registers(int channels);

/// Any inputs. Copies stretches of `sizes[0]` numbers. Each further size is where a stretch starts
/// in the inputs, as if they lay end to end, or -1 for zeros.
extern const Operation gather;

/// x, y. If y is shorter, it repeats.
extern const Operation addition;

/// x. The Function `sizes[0]` of each number.
extern const Operation function;
enum class Function : std::uint8_t { relu, tanh };

}  // namespace c4::eigen
