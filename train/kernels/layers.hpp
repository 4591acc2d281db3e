#pragma once

#include "nn/patterns.hpp"
#include "train/kernels/games.hpp"

/// The kernels around a network's products, which are LibTorch's. Neighbouring threads take
/// neighbouring numbers of one position, so that they share their trips to memory.
namespace c4::kernels {

/// A thread for each eight inputs, as encode() writes them and then zeros.
struct Encode {
  const Position* positions = nullptr;
  Encoding encoding = Encoding::plain;
  int width = 0;
  int groups = 0;  ///< of eight, for a position
  Numbers inputs;

  void operator()(std::int64_t thread) const {
    Eight values{};
    if (const Position position = positions[thread / groups]) {
      const int start = static_cast<int>(thread % groups) * lane_count;
      const int plane = start / cell_count;
      const Bitboard own = cells(*position, plane);
      const Bitboard next = cells(*position, plane + 1);
      for (int lane = 0; lane < lane_count; ++lane) {
        const int input = start + lane;
        const Bitboard bit =
            (input / cell_count == plane ? own : next) & numbered_cell(input % cell_count);
        values[lane] = input < width && bit != 0 ? 1 : 0;
      }
    }
    inputs.set_eight(thread, values);
  }

 private:
  [[nodiscard]] Bitboard cells(const Board& board, int plane) const {
    const Bitboard turn = board.first_to_move() ? 0 : all_cells;
    return plane < plane_count(encoding) ? plane_cells(board, plane) : turn;
  }
};

/// Adds a row's bias to its sums and applies ReLU, in one pass. A thread for each eight sums.
struct Activate {
  Numbers sums;    ///< [row, position, output]
  Numbers bias;    ///< [row, output]
  int groups = 0;  ///< of eight outputs
  std::int64_t groups_in_a_row = 0;
  bool has_relu = false;

  void operator()(std::int64_t thread) const {
    const Eight sum = sums.get_eight(thread) +
                      bias.get_eight((thread / groups_in_a_row * groups) + (thread % groups));
    const Eight rectified = sum < 0 ? Eight{} : sum;
    sums.set_eight(thread, has_relu ? rectified : sum);
  }
};

/// A thread for each position and each number of a table's row.
struct PatternPass {
  const Position* positions = nullptr;
  std::int64_t positions_in_a_row = 0;
  PatternIndex index;
  int width = 0;
  float* tables = nullptr;  ///< [row, table row, width]
  std::int64_t table_size = 0;
  Numbers sums;  ///< [row, position, side, width]

  /// The thread's place among the sums of the position's own side. Halves swap with the turn.
  [[nodiscard]] std::int64_t place(std::int64_t thread) const {
    const Position& position = positions[thread / width];
    const int shift = position && !position->first_to_move() ? width / 2 : 0;
    return (thread / width * 2 * width) + ((thread + shift) % width);
  }

  /// Visits the thread's number in each table, for the position and for its mirror image.
  template <class Visit>
  void for_each_table(std::int64_t thread, Visit visit) const {
    const Position position = positions[thread / width];
    const std::int64_t start =
        (thread / width / positions_in_a_row * table_size) + (thread % width);
    for (int block = 0; position && block < index.block_count(); ++block) {
      // Read anew, or all that follows from it would be kept in registers, of which there are too
      // few.
      asm volatile("" ::: "memory");
      const PatternIndex::Block rows = index.look_up(*positions[thread / width], block);
      for (int i = 0; i < PatternIndex::block_size; ++i) {
        if (i < rows.size) {
          visit(tables[start + (rows.own[i] * width)], tables[start + (rows.mirrored[i] * width)]);
        }
      }
    }
  }
};

struct SumPatterns : PatternPass {
  void operator()(std::int64_t thread) const {
    float own = 0;
    float mirrored = 0;
    for_each_table(thread, [&](float of_own, float of_mirrored) {
      own += of_own;
      mirrored += of_mirrored;
    });
    sums.set(place(thread), own);
    sums.set(place(thread) + width, mirrored);
  }
};

/// The way back: `sums` has their errors, which are added to a gradient in `tables`.
struct SpreadErrors : PatternPass {
  void operator()(std::int64_t thread) const {
    const float own = sums.get(place(thread));
    const float mirrored = sums.get(place(thread) + width);
    if (own != 0 || mirrored != 0) {
      for_each_table(thread, [&](float& of_own, float& of_mirrored) {
        add(of_own, own);
        add(of_mirrored, mirrored);
      });
    }
  }

 private:
  static void add(float& sum, float more) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __scoped_atomic_fetch_add(&sum, more, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
    sum += more;  // the host runs one thread after another
#endif
  }
};

}  // namespace c4::kernels
