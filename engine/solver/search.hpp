#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "engine/evaluator.hpp"
#include "engine/solver/book.hpp"
#include "engine/solver/table.hpp"

namespace c4::solver {

/// Lets threads that ask the same question share its work: each puts off the moves that another is
/// searching, and all stop when one has the answer.
struct Team {
  std::atomic<bool> answered = false;
  std::array<std::atomic<std::uint64_t>, 4096> searching{};  ///< hashes of keys
};

/// One thread's null-window alpha-beta search.
class Search {
 public:
  Search(Table& table, const Book& book, const Evaluator* guide, std::uint64_t most_nodes,
         Team* team = nullptr)
      : table_(table), book_(book), guide_(guide), most_nodes_(most_nodes), team_(team) {}

  /// A range that decides whether the score is at least `target`, unless the team answered first
  /// or the nodes ran out.
  Range probe(const Node& node, int target);

  /// Positions whose moves were searched, and forced moves played.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  /// Where a move leads once the forced moves after it are played out.
  struct Branch {
    Node node;
    Key key;
    Range range;   // for whoever chose the branch
    bool flipped;  // whether the other side is to move in `node`
  };

  void settle(Branch& branch, int target);
  void look_up(Branch& branch) const;
  void descend(Branch& branch, int target);
  Range expand(const Node& node, int target);
  void add_guides_opinion(std::span<const Branch> branches, std::span<int> promises) const;
  Range search_in_order(std::span<Branch*> branches, int target, int high);
  [[nodiscard]] std::atomic<std::uint64_t>* team_slot(const Branch& branch) const;
  [[nodiscard]] bool is_called_off() const {
    return nodes_ > most_nodes_ ||
           (team_ != nullptr && team_->answered.load(std::memory_order_relaxed));
  }

  Table& table_;
  const Book& book_;
  const Evaluator* guide_;
  std::uint64_t most_nodes_;
  Team* team_;
  std::uint64_t nodes_ = 0;
};

}  // namespace c4::solver
