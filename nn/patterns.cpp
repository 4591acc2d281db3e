#include "nn/patterns.hpp"

#include <map>
#include <utility>

#include "base/input_error.hpp"
#include "engine/random.hpp"

namespace c4 {
namespace {

/// The level and slanted lines, with one of each pair of mirror images. A board that is too narrow
/// for any has its cells.
std::vector<Bitboard> cores_of_groups() {
  std::vector<Bitboard> cores = all_lines();
  std::erase_if(cores, [](Bitboard line) { return (line & (line >> 1U)) != 0; });
  for (int cell = 0; column_count < line_length && cell < cell_count; ++cell) {
    cores.push_back(numbered_cell(cell));
  }
  std::erase_if(cores, [](Bitboard core) { return mirrored(core) < core; });
  return cores;
}

Bitboard with_a_neighbour(Bitboard group, Rng& rng) {
  const Bitboard taller = (group | (group << 1U) | (group >> 1U)) & all_cells;
  const Bitboard wider = taller | (taller << column_stride) | (taller >> column_stride);
  return group | random_cell(wider & all_cells & ~group, rng);
}

/// Numbers what some cells of a column can show, in the order of the first state that shows it.
/// Returns the number for each state.
std::vector<int> number_views(unsigned cells) {
  std::map<std::array<unsigned, 3>, int> numbers;
  std::vector<int> of_state;
  for (unsigned state = 0; state + 1 < PatternIndex::state_count; ++state) {
    const unsigned playable = std::bit_floor(state + 1);
    const std::array view{cells & playable, cells & (playable - 1), cells & (state + 1 - playable)};
    of_state.push_back(numbers.try_emplace(view, numbers.size()).first->second);
  }
  return of_state;
}

bool is_usable(Bitboard group) {
  return group != 0 && (group & ~all_cells) == 0 && std::popcount(group) <= max_group_cells;
}

}  // namespace

int usual_group_count() {
  static const int lines =
      column_count < line_length ? 0 : static_cast<int>(cores_of_groups().size());
  return std::max(lines, 24);
}

std::vector<Bitboard> choose_groups(int count, int cells) {
  Rng rng = Rng().stream("groups");
  std::vector<Bitboard> lines = cores_of_groups();
  rng.pick_to_front(lines, lines.size());
  std::vector<Bitboard> groups(count);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    groups[i] = lines[i % lines.size()];
    while (std::popcount(groups[i]) < cells) {
      groups[i] = with_a_neighbour(groups[i], rng);
    }
  }
  return groups;
}

Patterns::Patterns(std::vector<Bitboard> groups, Encoding encoding)
    : groups_(std::move(groups)), has_threats_(encoding == Encoding::threats) {
  if (groups_.empty() || groups_.size() > max_groups || !std::ranges::all_of(groups_, is_usable)) {
    throw InputError("a pattern layer needs 1 to {} groups of 1 to {} cells", max_groups,
                     max_group_cells);
  }
  constexpr int block_size = PatternIndex::block_size;
  const PatternIndex places{.groups = static_cast<int>(groups_.size())};
  terms_ = std::make_shared<std::vector<PatternIndex::Rows>>(places.place(column_count, 0, 0));
  int start = 0;
  for (int group = 0; group < std::ssize(groups_); ++group) {
    const int block = group / block_size;
    if (group % block_size == 0) {
      block_starts_.push_back(start);
    }
    int stride = 1;
    for (Column column = 0; column < column_count; ++column) {
      const std::vector<int> views =
          number_views((groups_[group] >> (column * column_stride)) % PatternIndex::state_count);
      for (int state = 0; state < std::ssize(views); ++state) {
        (*terms_)[places.place(column, state, block)][group % block_size] =
            (views[state] * stride) + (column == 0 ? start : 0);
      }
      stride *= std::ranges::max(views) + 1;
    }
    start += stride;
  }
  block_starts_.push_back(start);
  for (int block = 1; block <= index().block_count() - places.group_blocks(); ++block) {
    const Column next = std::min(block * block_size, index().other_tables()) - 1;
    block_starts_.push_back(index().threat_row(next, 0, 0, 0));
  }
}

}  // namespace c4
