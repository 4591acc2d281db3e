#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "engine/solver/node.hpp"

namespace c4::solver {

/// Equal for positions that play the same from here on. A disc that is in no line still open to
/// its owner only blocks, so its colour is left out. Early on, mirror images are merged too.
struct Key {
  Bitboard heights_and_mine;
  Bitboard theirs;

  static Key of(const Node& node) {
    const Key key{
        node.taken() + bottom_row + (node.mine & cells_of(lines_within(all_cells ^ node.theirs))),
        node.theirs & cells_of(lines_within(all_cells ^ node.mine))};
    constexpr int last_mirrored_ply = cell_count / 3;
    return node.ply() > last_mirrored_ply
               ? key
               : std::min(key, Key{mirrored(key.heights_and_mine), mirrored(key.theirs)});
  }

  auto operator<=>(const Key&) const = default;

  [[nodiscard]] std::uint64_t hash() const {
    const std::uint64_t mixed =
        (Folded()(heights_and_mine) * 0x9e3779b97f4a7c15) ^ (Folded()(theirs) * 0xc2b2ae3d27d4eb4f);
    return (mixed ^ (mixed >> 29U)) * 0xbf58476d1ce4e5b9;
  }
};

/// What searches have proved. Entries hold the whole key, so a hit is never another position.
/// Threads share it without locks.
class Table {
 public:
  explicit Table(std::size_t bytes);
  ~Table();
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// Not while a search runs.
  void clear();

  void prefetch(const Key& key) const { __builtin_prefetch(&bucket(key)); }

  struct Found {
    Range range;
    unsigned effort = 0;  ///< the bits in the count of nodes that it took
  };

  [[nodiscard]] Found find(const Key& key) const {
    const Words wanted = words_of(key);
    for (const Entry& entry : bucket(key).entries) {
      const std::uint64_t head = entry.front().load(std::memory_order_relaxed);
      if (const std::optional<std::uint64_t> tail = tail_for(wanted, head, entry)) {
        return {.range = {.low = static_cast<std::int8_t>(*tail >> 48U),
                          .high = static_cast<std::int8_t>(*tail >> 56U)},
                .effort = static_cast<unsigned>(head >> 56U)};
      }
    }
    return {};
  }

  /// Replaces the key's entry, or else the one in its bucket that took the least effort.
  void store(const Key& key, Found found) {
    Words words = words_of(key);
    Entry* victim = nullptr;
    std::uint64_t least = ~std::uint64_t{0};
    for (Entry& entry : bucket(key).entries) {
      const std::uint64_t head = entry.front().load(std::memory_order_relaxed);
      if (tail_for(words, head, entry)) {
        victim = &entry;
        break;
      }
      if (head < least) {
        least = head;
        victim = &entry;
      }
    }
    const auto byte = [](int score) { return std::uint64_t{static_cast<std::uint8_t>(score)}; };
    words.front() |= std::uint64_t{found.effort} << 56U;
    words.back() |= (byte(found.range.low) << 48U) | (byte(found.range.high) << 56U);
    words.back() ^= seal(words);
    for (std::size_t i = 0; i < words.size(); ++i) {
      (*victim)[i].store(words[i], std::memory_order_relaxed);
    }
  }

 private:
  /// A key, which leaves the top byte of the head free for the effort, and two of the tail for the
  /// range.
  using Words = std::array<std::uint64_t, board_bits <= 49 ? 2 : 4>;
  using Entry = std::array<std::atomic<std::uint64_t>, Words().size()>;
  struct alignas(64) Bucket {
    std::array<Entry, 64 / sizeof(Entry)> entries;
  };

  static Words words_of(const Key& key) {
    Words words{};
    const auto low = [](__uint128_t bits) { return static_cast<std::uint64_t>(bits); };
    words.front() = low(__uint128_t{key.heights_and_mine} >> 64U);
    words.back() = low(__uint128_t{key.theirs} >> 64U);
    words[(words.size() / 2) - 1] = low(key.heights_and_mine);
    words[words.size() / 2] = low(key.theirs);
    return words;
  }

  /// Ties a tail to the words before it, so that parts of two threads' writes do not pass as one.
  static std::uint64_t seal(const Words& words) {
    std::uint64_t mixed = 0;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      mixed = std::rotl((mixed ^ words[i]) * 0x9e3779b97f4a7c15, 32);
    }
    return mixed;
  }

  /// The entry's last word, if the entry has this key.
  static std::optional<std::uint64_t> tail_for(Words key, std::uint64_t head, const Entry& entry) {
    if (head % (std::uint64_t{1} << 56U) != std::exchange(key.front(), head)) {
      return std::nullopt;
    }
    const std::uint64_t tail = entry.back().load(std::memory_order_relaxed) ^ seal(key);
    bool is_same = tail % (std::uint64_t{1} << 48U) == key.back();
    for (std::size_t i = 1; i + 1 < key.size(); ++i) {
      is_same = is_same && entry[i].load(std::memory_order_relaxed) == key[i];
    }
    return is_same ? std::optional(tail) : std::nullopt;
  }

  [[nodiscard]] Bucket& bucket(const Key& key) const {
    return buckets_[((key.hash() >> 32U) * buckets_.size()) >> 32U];
  }

  std::span<Bucket> buckets_;
};

}  // namespace c4::solver
