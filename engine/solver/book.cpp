#include "engine/solver/book.hpp"

#include <algorithm>
#include <cstring>

#include "base/input_error.hpp"
#include "engine/solver/score.hpp"

namespace c4::embedded {
std::string_view opening_book();
}

namespace c4::solver {
namespace {

// A file is this signature, the deepest ply, the number of entries and the entries, all as
// little-endian 64-bit words.
constexpr std::string_view signature = "c4book1\n";
constexpr std::size_t word = sizeof(std::uint64_t);
constexpr std::size_t header_words = 3;

constexpr unsigned score_bits = 6;
constexpr unsigned key_shift = score_bits + column_count;

unsigned mirrored_columns(unsigned columns) {
  unsigned image = 0;
  for (Column column = 0; column < column_count; ++column, columns >>= 1U) {
    image = (image << 1U) | (columns & 1U);
  }
  return image;
}

}  // namespace

Book Book::decode(std::string_view bytes) {
  std::vector<std::uint64_t> words(std::max(header_words, bytes.size() / word));
  std::memcpy(words.data(), bytes.data(), bytes.size() / word * word);
  const auto entries = std::span(words).subspan(header_words);
  if (!bytes.starts_with(signature) || bytes.size() != words.size() * word ||
      words[2] != entries.size() || !std::ranges::is_sorted(entries)) {
    throw InputError("it is not an opening book, or is cut short");
  }
  Book book;
  book.deepest_ply_ = static_cast<int>(words[1]);
  book.entries_.assign(entries.begin(), entries.end());
  return book;
}

std::string Book::encode() const {
  std::vector<std::uint64_t> words{static_cast<std::uint64_t>(deepest_ply_), entries_.size()};
  words.insert(words.end(), entries_.begin(), entries_.end());
  return std::string(signature).append(reinterpret_cast<const char*>(words.data()),
                                       words.size() * word);
}

std::optional<Solution> Book::find(Bitboard key) const {
  const Bitboard stored_key = std::min(key, mirrored(key));
  const auto entry = std::ranges::lower_bound(entries_, stored_key << key_shift);
  if (entry == entries_.end() || *entry >> key_shift != stored_key) {
    return std::nullopt;
  }
  const auto columns = static_cast<unsigned>(*entry >> score_bits) % (1U << column_count);
  return Solution{.score = static_cast<int>(*entry % (1U << score_bits)) - best_score,
                  .best_columns = stored_key == key ? columns : mirrored_columns(columns)};
}

void Book::add(const Board& board, Solution solution) {
  if (find(board.key())) {
    return;
  }
  const std::uint64_t stored_key = board.symmetric_key();
  const unsigned columns =
      stored_key == board.key() ? solution.best_columns : mirrored_columns(solution.best_columns);
  const std::uint64_t entry = (stored_key << key_shift) | (columns << score_bits) |
                              static_cast<unsigned>(solution.score + best_score);
  entries_.insert(std::ranges::lower_bound(entries_, entry), entry);
  deepest_ply_ = std::max(deepest_ply_, board.ply());
}

const Book& opening_book() {
  static const Book book = is_standard_board ? Book::decode(embedded::opening_book()) : Book();
  return book;
}

}  // namespace c4::solver
