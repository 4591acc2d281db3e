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
    int table = index.groups;
    for (const auto& rows : index.look_up_the_rest(board, threats[0][i], threats[1][i])) {
      keep(i, table, rows);
      table += PatternIndex::block_size;
    }
  }
  return all;
}

/// `units` are those of a table of integers.
template <class Number>
void sum_patterns(const Step& step, Pass& pass, const Number* weight, Index stride,
                  const float* units) {
  const Patterns& patterns = pass.weights().program().patterns.value();
  const float* const bias = pass.weights().array(step.inputs[1]).data();
  const std::span<const Board> boards = pass.boards();
  const Index width = step.width / 2;
  const float floor = floor_of(step);
  const int tables = patterns.table_count();
  multiply_adds_on_this_thread() += step.width * boards.size() * tables;
  const int room = (patterns.index().group_blocks() + PatternIndex::blocks_of_the_rest) *
                   PatternIndex::block_size;
  const unsigned* starts = find_rows(patterns.index(), boards, static_cast<int>(stride), room);
  thread_local Buffer buffer;
  float* const sums = buffer.reshape(stride, 1).data();
  float* out = pass.output(step).data();
  for (Index i = 0; i < 2 * pass.count(); ++i, starts += room, out += width) {
    for_each_strip<4, Number>(stride, [=]<int Height>(Index row) __attribute__((always_inline)) {
      Strip<Height, Number> strip;
#pragma GCC unroll 4
      for (int k = 0; k < tables; ++k) {
        strip.add(weight + row + starts[k]);
      }
      strip.store(sums + row);
    });
    const Board board = boards[i / 2];
    for (Index start = 0; start < width; start += half) {
      Halves sum = halves_at(sums + start);
      if constexpr (!std::same_as<Number, float>) {
        sum *= halves_at(units + start);
      }
      const Index to = turned(board, start, width);
      sum += halves_at(bias + (i % 2 * width) + to);
      sum = sum < floor ? Halves{} + floor : sum;
      std::memcpy(out + to, &sum, sizeof sum);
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

/// A population's member comes to its series from main memory. Small tables are nearly all needed,
/// and arrive sooner in order than row by row.
void fetch_if_new(const Rounded& tables, std::uint64_t version) {
  constexpr Index most = 128 * 1024;  // integers; two members' fit the second-level cache
  constexpr Index in_a_line = 32;
  thread_local std::array<std::uint64_t, 2> latest{};
  if (version != latest[0] && version != latest[1] && tables.numbers.size() <= most) {
    latest = {version, latest[0]};
    for (Index at = 0; at < tables.numbers.size(); at += in_a_line) {
      __builtin_prefetch(&tables.numbers[at], 0, 2);
    }
  }
}

void patterns_forward(const Step& step, Pass& pass) {
  if (pass.weights().rounds(step.inputs[0])) {
    const Rounded& tables = pass.weights().prepared(step.inputs[0]).for_sums;
    fetch_if_new(tables, pass.weights().version());
    sum_patterns(step, pass, tables.numbers.data(), tables.stride, tables.units.data());
  } else {
    const auto tables = pass.weights().array(step.inputs[0]);
    sum_patterns(step, pass, tables.data(), tables.rows(), nullptr);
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
  workers.for_each(patterns.block_count(), [&](std::size_t task) __attribute__((flatten)) {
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
