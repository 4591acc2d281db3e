#include "nn/eigen/pattern_layer.hpp"

#include <array>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/registers.hpp"
#include "nn/flush_denormals.hpp"

namespace c4::eigen {
namespace {

constexpr int piece = pattern_width_step;
constexpr int half = piece / 2;
using Piece = Eigen::Array<float, piece, 1>;
using Half = Eigen::Array<float, half, 1>;

using Halves [[gnu::vector_size(sizeof(Half))]] = float;

Halves halves_at(const float* from) {
  Halves numbers;
  std::memcpy(&numbers, from, sizeof numbers);
  return numbers;
}

/// For each position, where the rows that it picks begin, and `room` later its mirror image's. They
/// are all found first, so that the processor can then fetch many at once.
const unsigned* find_rows(const PatternIndex index, std::span<const Board> boards, int stride,
                          std::size_t room) {
  thread_local std::vector<unsigned> storage;
  storage.resize(std::max(storage.size(), 2 * boards.size() * room));
  std::array<std::array<Bitboard, Schedule::most>, 2> threats;
  for (std::size_t i = 0; i < boards.size(); ++i) {  // the compiler takes several at once
    threats[0][i] = boards[i].my_threats();
    threats[1][i] = boards[i].their_threats();
  }
  unsigned* const all = storage.data();
  const auto keep = [&](std::size_t position, int table, const PatternIndex::Block& rows) {
    const std::array both{rows.own * stride, rows.mirrored * stride};
    std::memcpy(all + (2 * position * room) + table, both.data(), sizeof both[0]);
    std::memcpy(all + (2 * position * room) + room + table, &both[1], sizeof both[1]);
  };
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const Board board = boards[i];
    for (int block = 0; block < index.group_blocks(); ++block) {
      keep(i, block * PatternIndex::block_size, index.look_up_groups(board, block));
    }
    keep(i, index.groups, index.look_up_the_rest(board, threats[0][i], threats[1][i]));
  }
  return all;
}

/// `units` are those of a table of integers.
template <class Number>
void sum_rows(const Step& step, Pass& pass, const Number* weight, Index stride,
              const float* units) {
  using Row [[gnu::vector_size(piece * sizeof(Number)), gnu::aligned(alignof(Number))]] = Number;
  using Floats [[gnu::vector_size(piece * sizeof(float))]] = float;
  const Patterns& patterns = pass.weights().program().patterns.value();
  const float* const bias = pass.weights().array(step.inputs[1]).data();
  const std::span<const Board> boards = pass.boards();
  Batch out = pass.output(step);
  const Index width = out.rows() / 2;
  const float floor = floor_of(step);
  const int tables = patterns.table_count();
  multiply_adds_on_this_thread() += out.size() * tables;
  const int room = patterns.block_count() * PatternIndex::block_size;
  const unsigned* starts = find_rows(patterns.index(), boards, static_cast<int>(stride), room);
  for (Index i = 0; i < out.cols(); ++i, starts += 2 * room) {
    for (Index start = 0; start < width; start += piece) {
      Row own{};
      Row mirrored{};
#pragma GCC unroll 4
      for (int k = 0; k < tables; ++k) {
        own += *reinterpret_cast<const Row*>(weight + start + starts[k]);
        mirrored += *reinterpret_cast<const Row*>(weight + start + starts[room + k]);
      }
      for (const Index side : {0, 1}) {
        const Floats sums = __builtin_convertvector(side == 0 ? own : mirrored, Floats);
        for (const Index part : {0, half}) {
          const Index to = (side * width) + turned(boards[i], start + part, width);
          Halves sum = halves_at(reinterpret_cast<const float*>(&sums) + part);
          if constexpr (!std::same_as<Number, float>) {
            sum *= halves_at(units + start + part);
          }
          sum += halves_at(bias + to);
          sum = sum < floor ? Halves{} + floor : sum;
          std::memcpy(&out(to, i), &sum, sizeof sum);
        }
      }
    }
  }
}

void patterns_prepare(const Step& step, Weights& weights) {
  if (weights.rounds(step.inputs[0])) {
    weights.prepared(step.inputs[0])
        .for_sums.round_for_sums(weights.array(step.inputs[0]),
                                 weights.program().patterns.value().table_count());
  }
}

void patterns_forward(const Step& step, Pass& pass) {
  if (pass.weights().rounds(step.inputs[0])) {
    const Rounded& tables = pass.weights().prepared(step.inputs[0]).for_sums;
    sum_rows(step, pass, tables.numbers.data(), tables.stride, tables.units.data());
  } else {
    const auto tables = pass.weights().array(step.inputs[0]);
    sum_rows(step, pass, tables.data(), tables.rows(), nullptr);
  }
}

void patterns_backward(const Step& step, Pass& pass) {
  const Batch error = pass.error(step);
  add_bias_gradient(step, pass);
  std::copy_n(error.data(), error.size(), pass.table_errors(step));
}

/// The places stay in registers. If each were loaded, it could wait for the store before it.
void add_to_rows(float* table, PatternIndex::Rows starts, int count, const Piece error) {
  unrolled<PatternIndex::block_size>([&](int k) {
    if (k < count) {
      Piece::Map(table + static_cast<unsigned>(starts[k])) += error;
    }
  });
}

}  // namespace

const Operation pattern_sums{.forward = patterns_forward,
                             .backward = patterns_backward,
                             .prepare = patterns_prepare,
                             .takes_relu = true};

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
        for (const Index side : {0, 1}) {
          Piece error;
          for (const Index part : {0, half}) {
            error.segment<half>(part) = Half::Map(errors.col(i).data() + (side * width) +
                                                  turned(boards[i], start + part, width));
          }
          add_to_rows(gradient.data() + start,
                      (side == 0 ? rows.own : rows.mirrored) * static_cast<int>(width), rows.size,
                      error);
        }
      }
    }
  });
}

}  // namespace c4::eigen
