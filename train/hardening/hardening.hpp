#pragma once

#include <set>

#include "train/hardening/detours.hpp"

namespace c4 {

/// Edits a value network, round by round, until it wins every game from a position with no search.
class Hardening {
 public:
  /// Throws InputError for a model of another kind, or for a start that the mover cannot win.
  Hardening(const Model& model, const Board& start, solver::Solver& solver,
            Preferences taught = {});

  /// Plays out every game of the network as it now is.
  const Strategy& examine(Workers& workers, const Strategy::Progress& progress);

  /// Steers it clear of the mistakes that examine() found. The edits may bring new ones, but those
  /// follow from tipped close calls, which smaller edits tip back.
  void correct(Workers& workers);

  [[nodiscard]] Model model() const;
  [[nodiscard]] const Preferences& taught() const { return taught_; }

 private:
  void teach(const Preference& preference);
  void edit_until_taught(const Workers& workers);
  bool hold_early_moves();

  Model original_;
  Board start_;
  solver::Solver& solver_;
  TableEditor network_;
  Strategy strategy_;
  Preferences taught_;
  std::set<MoveKey> given_up_;  // keys of those
  bool knows_what_to_spare_ = false;
};

}  // namespace c4
