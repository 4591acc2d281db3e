#include "train/hardening/hardening.hpp"

#include "base/input_error.hpp"
#include "train/hardening/softener.hpp"

namespace c4 {
namespace {

constexpr float least_lead = 1.5F * close_call;
/// The slopes hold only so far.
constexpr float largest_step = 0.3F;
constexpr int most_sweeps = 200;
constexpr int most_holds = 8;
/// A move that changes by then opens a large tree of new positions.
constexpr int last_early_ply = 18;

Model checked(const Model& model) {
  const Architecture& network = model.architecture;
  if (!network.has_patterns() || network.policy) {
    throw InputError(
        "only a pattern network that gives a value alone, as `strong` trains, can be "
        "hardened");
  }
  return without_softener(model);
}

/// Half from the strategy, and half from random games, since it must stay good at those too.
std::vector<Board> usual_positions(const Strategy& strategy) {
  constexpr std::size_t half = 500'000;
  std::vector<Board> boards = strategy.positions(1 + (strategy.size() / half), cell_count);
  Rng rng;
  Board board;
  for (std::size_t i = 0; i < half; ++i) {
    board = board.safe_moves() == 0 ? Board() : board.after(random_column(board.safe_moves(), rng));
    boards.push_back(board);
  }
  return boards;
}

}  // namespace

Hardening::Hardening(const Model& model, const Board& start, solver::Solver& solver,
                     Preferences taught)
    : original_(checked(model)),
      start_(start),
      solver_(solver),
      network_(original_),
      taught_(std::move(taught)) {
  if (solver.score(start, solver::Precision::outcome) <= 0) {
    throw InputError("the side to move cannot win from that position against perfect play");
  }
}

const Strategy& Hardening::examine(Workers& workers, const Strategy::Progress& progress) {
  strategy_ = {};  // for its memory
  strategy_ = Strategy(network_, {&start_, 1}, solver_, workers, progress);
  return strategy_;
}

void Hardening::correct(Workers& workers) {
  if (!std::exchange(knows_what_to_spare_, true)) {
    network_.spare(usual_positions(strategy_));
  }
  for (const Preference& preference : detours(network_, strategy_, taught_, solver_, workers)) {
    teach(preference);
  }
  int holds = 0;
  do {
    edit_until_taught(workers);
  } while (++holds < most_holds && hold_early_moves());
}

Model Hardening::model() const {
  Model model = original_;
  model.weights = network_.weights();
  return with_softener(std::move(model));
}

void Hardening::teach(const Preference& preference) {
  taught_.erase(Move{preference.board, preference.better}.key());
  const MoveKey key = Move{preference.board, preference.worse}.key();
  taught_[key] = preference;
  given_up_.erase(key);
}

void Hardening::edit_until_taught(const Workers& workers) {
  bool is_taught = false;
  std::set<MoveKey> restless;
  for (int sweep = 0; sweep < most_sweeps && !is_taught; ++sweep) {
    workers.check_interruption();
    is_taught = true;
    for (const auto& [key, preference] : taught_) {
      // These are values for the opponent.
      const std::array children{preference.board.after(preference.better),
                                preference.board.after(preference.worse)};
      std::array<float, 2> logits{};
      network_.logits(children, logits);
      if (const float lead = logits[1] - logits[0]; lead < least_lead && !given_up_.contains(key)) {
        is_taught = false;
        if (sweep >= most_sweeps / 2) {
          restless.insert(key);
        }
        network_.separate(children[0], children[1],
                          std::min(largest_step, least_lead + (close_call / 2) - lead));
      }
    }
  }
  // Lessons can contradict each other in a circle. Any that is still needed will come again alone.
  if (!is_taught) {
    given_up_.merge(restless);
  }
}

/// Returns whether any had changed.
bool Hardening::hold_early_moves() {
  bool any = false;
  for (const Board& board : strategy_.positions(1, last_early_ply)) {
    const Bitboard played = strategy_.moves(board);
    const ColumnScores logits = move_logits(network_, board);
    const Column old = highest_column(logits, played);
    if (!std::isfinite(logits[old]) || taught_.contains(Move{board, old}.key())) {
      continue;
    }
    for_each_column(board.safe_moves(), [&](Column column) {
      if (logits[column] >= logits[old] - close_call && !strategy_.covers({board, column}) &&
          (played & column_cells(column)) == 0) {
        teach({.board = board, .better = old, .worse = column});
        any = true;
      }
    });
  }
  return any;
}

}  // namespace c4
