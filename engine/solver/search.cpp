#include "engine/solver/search.hpp"

#include <cmath>

#include "engine/solver/follow_up.hpp"
#include "engine/solver/move_order.hpp"

namespace c4::solver {
namespace {

/// Later searches are too short to pay for a network.
constexpr int last_guided_ply = 16;

Range turned(Range range, bool flipped) { return flipped ? range.negated() : range; }

}  // namespace

Range Search::probe(const Node& node, int target) {
  Branch root{.node = node, .flipped = false};
  settle(root, target);
  if (!root.range.decides(target)) {
    look_up(root);
    descend(root, target);
  }
  return root.range;
}

/// Plays the forced moves and bounds the score without search. Sets the key if that is not enough.
inline void Search::settle(Branch& branch, int target) {
  Node& node = branch.node;
  for (;; ++nodes_) {
    const Bitboard moves = node.safe_moves();
    if (moves == 0 || node.ply() >= cell_count - 2) {
      branch.range =
          turned(Range::exactly(moves == 0 ? -win_with(node.ply() + 2) : 0), branch.flipped);
      return;
    }
    if (!std::has_single_bit(moves)) {
      break;
    }
    node = node.after(moves);
    branch.flipped = !branch.flipped;
  }
  Range range{.low = -win_with(node.ply() + 4), .high = win_with(node.ply() + 3)};
  range.high = std::min(range.high, follow_up_ceiling(node));
  branch.range = turned(range, branch.flipped);
  if (!branch.range.decides(target)) {
    branch.key = Key::of(node);
    table_.prefetch(branch.key);
  }
}

inline void Search::look_up(Branch& branch) const {
  Range known = table_.find(branch.key).range;
  if (branch.node.ply() <= book_.deepest_ply()) {
    if (const auto solution = book_.find(branch.node.mine + branch.node.taken())) {
      known = Range::exactly(solution->score);
    }
  }
  branch.range = branch.range.within(turned(known, branch.flipped));
}

/// Narrows the branch's range until it decides the target.
inline void Search::descend(Branch& branch, int target) {
  // The search of an earlier branch may have been here since the last look.
  const Table::Found found = table_.find(branch.key);
  Range range = turned(branch.range, branch.flipped).within(found.range);
  const int own_target = branch.flipped ? 1 - target : target;
  if (!range.decides(own_target)) {
    const std::uint64_t nodes_before = nodes_++;
    range = range.within(expand(branch.node, own_target));
    const auto effort = static_cast<unsigned>(std::bit_width(nodes_ - nodes_before));
    table_.store(branch.key, {.range = range, .effort = std::max(effort, found.effort)});
  }
  branch.range = turned(range, branch.flipped);
}

Range Search::expand(const Node& node, int target) {
  std::array<Branch, column_count> branches;
  std::array<Bitboard, column_count> moves;
  std::array<Bitboard, column_count> threats;
  int count = 0;
  int high = -best_score;  // the most that the branches already refuted can give

  for (Bitboard rest = node.safe_moves(); rest != 0; rest &= rest - 1) {
    Branch& branch = branches[count];
    moves[count] = rest & -rest;
    branch.node = node.after(moves[count]);
    branch.flipped = true;
    threats[count] = branch.node.their_threats;
    settle(branch, target);
    if (branch.range.low >= target) {
      return {.low = branch.range.low};
    }
    if (branch.range.high < target) {
      high = std::max(high, branch.range.high);
    } else {
      ++count;
    }
  }

  // Weighing the moves here gives the table's memory time to arrive.
  std::array<int, column_count> promises{};
  if (count > 1) {
    const MoveOrder order(node);
    for (int i = 0; i < count; ++i) {
      promises[i] = order.promise(moves[i], threats[i]);
    }
    if (guide_ != nullptr && node.ply() <= last_guided_ply) {
      add_guides_opinion(std::span(branches).first(count), promises);
    }
  }

  std::array<Branch*, column_count> open;
  std::size_t open_count = 0;
  for (int i = 0; i < count; ++i) {
    look_up(branches[i]);
    if (branches[i].range.low >= target) {
      return {.low = branches[i].range.low};
    }
    if (branches[i].range.high < target) {
      high = std::max(high, branches[i].range.high);
      continue;
    }
    std::size_t place = open_count++;
    for (; place > 0 && promises[open[place - 1] - branches.data()] < promises[i]; --place) {
      open[place] = open[place - 1];
    }
    open[place] = &branches[i];
  }
  return search_in_order(std::span(open).first(open_count), target, high);
}

void Search::add_guides_opinion(std::span<const Branch> branches, std::span<int> promises) const {
  constexpr float weight = 15;  // of a value's logit, against MoveOrder's points
  constexpr float surest = 0.9999999F;
  std::array<Board, column_count> boards{};
  std::array<Evaluation, column_count> answers{};
  std::ranges::transform(branches, boards.begin(), [](const Branch& branch) {
    return Board::from_key(branch.node.mine + branch.node.taken());
  });
  guide_->evaluate(std::span(boards).first(branches.size()),
                   std::span(answers).first(branches.size()));
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const float value = branches[i].flipped ? -answers[i].value : answers[i].value;
    promises[i] += static_cast<int>(weight * std::atanh(std::clamp(value, -surest, surest)));
  }
}

inline Range Search::search_in_order(std::span<Branch*> branches, int target, int high) {
  std::size_t put_off = 0;
  for (std::size_t i = 0; i < branches.size();) {
    Branch& branch = *branches[i];
    std::atomic<std::uint64_t>* slot = team_slot(branch);
    // The first move usually settles the matter, so all threads go there together.
    if (slot != nullptr && slot->exchange(branch.key.hash()) == branch.key.hash() && i > 0 &&
        i + put_off + 1 < branches.size()) {
      std::rotate(&branches[i], &branches[i] + 1, branches.data() + branches.size());
      ++put_off;
      continue;
    }
    descend(branch, target);
    if (slot != nullptr) {
      slot->store(0, std::memory_order_relaxed);
    }
    if (branch.range.low >= target) {
      return {.low = branch.range.low};
    }
    if (is_called_off()) {
      return {};
    }
    high = std::max(high, branch.range.high);
    ++i;
  }
  return {.high = high};
}

inline std::atomic<std::uint64_t>* Search::team_slot(const Branch& branch) const {
  constexpr int last_shared_ply = cell_count - 18;  // later searches are too short to share
  return team_ != nullptr && branch.node.ply() <= last_shared_ply
             ? &team_->searching[(branch.key.hash() >> 32U) % team_->searching.size()]
             : nullptr;
}

}  // namespace c4::solver
