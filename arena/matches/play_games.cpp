#include "arena/matches/play_games.hpp"

namespace c4 {
namespace {

/// The games in which one player is to move.
class Turns {
 public:
  explicit Turns(std::size_t most) {
    games_.reserve(most);
    boards_.reserve(most);
    rngs_.reserve(most);
  }

  void add(SeatedGame& game) {
    games_.push_back(&game);
    boards_.push_back(game.game.board());
    rngs_.push_back(game.rng);
  }

  void play(const Player& player, Thoughts thoughts) {
    if (games_.empty()) {
      return;
    }
    moves_.resize(games_.size());
    if (thoughts == Thoughts::kept) {
      player.think(boards_, rngs_, moves_, thoughts_);
    } else {
      player.choose(boards_, rngs_, moves_);
    }
    for (std::size_t i = 0; i < thoughts_.size(); ++i) {
      games_[i]->thoughts.reserve(cell_count);
      games_[i]->thoughts.push_back(thoughts_[i]);
    }
    for (std::size_t i = 0; i < games_.size(); ++i) {
      if (moves_[i] == forfeit) {
        games_[i]->is_forfeited = true;
      } else {
        games_[i]->game.play(moves_[i]);
      }
      games_[i]->rng = rngs_[i];
    }
    games_.clear();
    boards_.clear();
    rngs_.clear();
    thoughts_.clear();
  }

 private:
  std::vector<SeatedGame*> games_;
  std::vector<Board> boards_;
  std::vector<Rng> rngs_;
  std::vector<Column> moves_;
  std::vector<Thought> thoughts_;
};

void play_together(std::span<SeatedGame> games, const Player& a, const Player& b,
                   const Workers& workers, Thoughts thoughts) {
  std::vector<SeatedGame*> live;
  live.reserve(games.size());
  for (SeatedGame& game : games) {
    live.push_back(&game);
  }
  Turns turns_of_a(games.size());
  Turns turns_of_b(&a == &b ? 0 : games.size());
  while (!live.empty()) {
    workers.check_interruption();
    std::erase_if(live, [](const SeatedGame* game) {
      return game->is_forfeited || game->game.board().is_over();
    });
    // Both batches are fixed before either plays. Equal players in a paired match then see equal
    // batches, round alike, and score exactly half.
    for (SeatedGame* game : live) {
      (&a == &b || game->to_move() == Seat::a ? turns_of_a : turns_of_b).add(*game);
    }
    turns_of_a.play(a, thoughts);
    turns_of_b.play(b, thoughts);
  }
}

}  // namespace

void play_games(std::span<SeatedGame> games, const Player& a, const Player& b,
                const Workers& workers, Thoughts thoughts) {
  if (!a.copy_for(Game()) && !b.copy_for(Game())) {
    play_together(games, a, b, workers, thoughts);
    return;
  }
  for (SeatedGame& seated : games) {
    play_together({&seated, 1}, *PlayerInGame(a, seated.game), *PlayerInGame(b, seated.game),
                  workers, thoughts);
  }
}

std::vector<Column> choose_moves(const Player& player, std::span<const Board> boards, Rng streams,
                                 Workers& workers,
                                 const std::function<void(std::size_t, Column)>& chosen) {
  const std::size_t batch = player.is_slow() ? 1 : 32;
  std::vector<Column> moves(boards.size());
  workers.for_each_batch(boards.size(), batch, [&](std::size_t start, std::size_t length) {
    std::vector<Rng> rngs(length);
    for (std::size_t i = 0; i < rngs.size(); ++i) {
      rngs[i] = streams.stream(start + i);
    }
    player.choose(boards.subspan(start, length), rngs, std::span(moves).subspan(start, length));
    for (std::size_t i = start; chosen && i < start + length; ++i) {
      chosen(i, moves[i]);
    }
  });
  return moves;
}

}  // namespace c4
