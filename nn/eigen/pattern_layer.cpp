#include "nn/eigen/pattern_layer.hpp"

#include <array>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/products.hpp"
#include "nn/flush_denormals.hpp"

namespace c4::eigen {
namespace {

constexpr int piece = pattern_width_step;
constexpr int half = piece / 2;
using Piece = Eigen::Array<float, piece, 1>;
using Half = Eigen::Array<float, half, 1>;

void patterns_forward(const Step& step, Pass& pass) {
  const Patterns& patterns = pass.weights().program().patterns.value();
  const auto weight = pass.weights().array(step.inputs[0]);
  const float* const bias = pass.weights().array(step.inputs[1]).data();
  const std::span<const Board> boards = pass.boards();
  Batch out = pass.output(step);
  const Index width = weight.rows();
  const PatternIndex index = patterns.index();
  const int blocks = patterns.block_count();
  multiply_adds_on_this_thread() += out.size() * patterns.table_count();
  // Each position's rows are found and fetched a turn early, so that the sums need not wait.
  const int tables = patterns.table_count();
  const int room = blocks * PatternIndex::block_size;
  thread_local std::vector<int> storage;
  storage.resize(4 * static_cast<std::size_t>(room));
  int* current = storage.data();
  int* next = current + (2 * room);
  const auto look_up = [&](const Board& board) {
    for (int block = 0, at = 0; block < blocks; ++block) {
      const PatternIndex::Block rows = index.look_up(board, block);
      const std::array starts{rows.own * static_cast<int>(width),
                              rows.mirrored * static_cast<int>(width)};
      std::memcpy(next + at, starts.data(), sizeof starts[0]);
      std::memcpy(next + room + at, &starts[1], sizeof starts[1]);
      at += rows.size;
    }
  };
  look_up(boards.front());
  for (Index i = 0; i < out.cols(); ++i) {
    std::swap(current, next);
    if (i + 1 < out.cols()) {
      look_up(boards[i + 1]);
    }
    for (Index start = 0; start < width; start += piece) {
      const float* table = weight.data() + start;
      std::array<Piece, 2> sums{Piece::Zero(), Piece::Zero()};
      for (int k = 0; k < tables; ++k) {
        __builtin_prefetch(table + next[k]);
        __builtin_prefetch(table + next[room + k]);
        sums[0] += Piece::Map(table + current[k]);
        sums[1] += Piece::Map(table + current[room + k]);
      }
      for (const Index side : {0, 1}) {
        for (const Index part : {0, half}) {
          const Index to = (side * width) + turned(boards[i], start + part, width);
          Half::Map(&out(to, i)) = (sums[side].segment<half>(part) + Half::Map(bias + to))
                                       .max<Eigen::PropagateNaN>(floor_of(step));
        }
      }
    }
  }
}

void patterns_backward(const Step& step, Pass& pass) {
  const Batch error = pass.error(step);
  add_columns(pass.summed_error_of(step.inputs[1]).data(), error);
  std::copy_n(error.data(), error.size(), pass.table_errors());
}

}  // namespace

const Operation pattern_sums{
    .forward = patterns_forward, .backward = patterns_backward, .takes_relu = true};

void set_table_gradient(const Patterns& patterns, std::span<const Board> boards,
                        const Batch& errors, Batch gradient, Workers& workers) {
  const Index width = gradient.rows();
  multiply_adds_on_this_thread() += errors.size() * patterns.table_count();
  workers.for_each(patterns.block_count(), [&](std::size_t task) {
    const FlushDenormals flush;
    const auto block = static_cast<int>(task);
    const PatternIndex index = patterns.index();
    const int first = patterns.block_start(block);
    gradient.middleCols(first, patterns.block_start(block + 1) - first).setZero();
    for (Index i = 0; i < errors.cols(); ++i) {
      const PatternIndex::Block rows = index.look_up(boards[i], block);
      for (Index start = 0; start < width; start += piece) {
        std::array<Piece, 2> error;
        for (const Index side : {0, 1}) {
          for (const Index part : {0, half}) {
            error[side].segment<half>(part) = Half::Map(
                &errors.coeffRef((side * width) + turned(boards[i], start + part, width), i));
          }
        }
        float* table = gradient.data() + start;
        for (int k = 0; k < rows.size; ++k) {
          Piece::Map(table + (rows.own[k] * width)) += error[0];
          Piece::Map(table + (rows.mirrored[k] * width)) += error[1];
        }
      }
    }
  });
}

}  // namespace c4::eigen
