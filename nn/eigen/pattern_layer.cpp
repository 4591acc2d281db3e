#include <array>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/layers.hpp"
#include "nn/flush_denormals.hpp"

namespace c4::eigen {
namespace {

constexpr int step = pattern_width_step;
constexpr int half = step / 2;
using Piece = Eigen::Array<float, step, 1>;
using Half = Eigen::Array<float, half, 1>;

}  // namespace

void sum_patterns(const Patterns& patterns, const LayerArrays& layer, std::span<const Board> boards,
                  Batch& out) {
  const Eigen::Index width = layer.weight.rows();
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
  for (Eigen::Index i = 0; i < out.cols(); ++i) {
    std::swap(current, next);
    if (i + 1 < out.cols()) {
      look_up(boards[i + 1]);
    }
    for (Eigen::Index start = 0; start < width; start += step) {
      const float* table = layer.weight.data() + start;
      std::array<Piece, 2> sums{Piece::Zero(), Piece::Zero()};
      for (int k = 0; k < tables; ++k) {
        __builtin_prefetch(table + next[k]);
        __builtin_prefetch(table + next[room + k]);
        sums[0] += Piece::Map(table + current[k]);
        sums[1] += Piece::Map(table + current[room + k]);
      }
      for (const Eigen::Index side : {0, 1}) {
        for (const Eigen::Index part : {0, half}) {
          const Eigen::Index to = (side * width) + turned(boards[i], start + part, width);
          Half::Map(&out(to, i)) = sums[side].segment<half>(part) + Half::Map(&layer.bias[to]);
        }
      }
    }
  }
}

void set_table_gradient(const Patterns& patterns, std::span<const Board> boards,
                        const Batch& errors, Eigen::MatrixXf& gradient, Workers& workers) {
  const Eigen::Index width = gradient.rows();
  multiply_adds_on_this_thread() += errors.size() * patterns.table_count();
  workers.for_each(patterns.block_count(), [&](std::size_t task) {
    const FlushDenormals flush;
    const auto block = static_cast<int>(task);
    const PatternIndex index = patterns.index();
    const int first = patterns.block_start(block);
    gradient.middleCols(first, patterns.block_start(block + 1) - first).setZero();
    for (Eigen::Index i = 0; i < errors.cols(); ++i) {
      const PatternIndex::Block rows = index.look_up(boards[i], block);
      for (Eigen::Index start = 0; start < width; start += step) {
        std::array<Piece, 2> error;
        for (const Eigen::Index side : {0, 1}) {
          for (const Eigen::Index part : {0, half}) {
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
