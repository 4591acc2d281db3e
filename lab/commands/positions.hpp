#pragma once

#include "engine/move_scores.hpp"
#include "engine/solver/solver.hpp"
#include "lab/commands/command.hpp"

/// The commands that answer or list positions. One that is given none asks the context for them.
namespace c4 {

/// Empty for a caller that owns the process, who gets each answer as an event.
template <class Answer>
using Answers = std::vector<std::pair<Game, Answer>>;

struct MoveRequest {
  std::string player;
  std::vector<Game> positions;
  bool scores = false;
  std::uint64_t seed = 1;
  int threads = 0;
};

struct ChosenMove {
  Column column = 0;
  Effort effort;
  std::optional<MoveScores> scores;
};

Answers<ChosenMove> move(const MoveRequest& request, Context& context);

struct EvaluateRequest {
  std::string model;
  std::vector<Game> positions;
};

struct NetworkOutputs : Evaluation {
  Heads heads;  ///< which of them the network has
};

Answers<NetworkOutputs> evaluate(const EvaluateRequest& request, Context& context);

struct SolveRequest {
  std::vector<Game> positions;
  bool all_moves = false;
  bool outcome = false;
  bool no_book = false;
  bool clear_table = false;
  int megabytes = solver::default_table_megabytes;
  int threads = 0;
};

struct Solution {
  std::variant<int, MoveScores> score;
  std::uint64_t nodes = 0;
  double seconds = 0;
};

Answers<Solution> solve(const SolveRequest& request, Context& context);

struct SampleRequest {
  std::string player;
  int count = 1000;
  int first_ply = 6;
  std::optional<int> last_ply;
  std::uint64_t seed = 1;
};

std::vector<Game> sample(const SampleRequest& request, Context& context);

struct BookRequest {
  fs::path file;
  int plies = 5;
  int nodes = 1'000'000;
  Game start;
  int megabytes = 2048;
  int threads = 0;
};

struct BookResult : Outcome {
  std::size_t positions = 0;
  bool is_complete = false;
};

BookResult grow_book(const BookRequest& request, Context& context);

/// The number of move sequences of this length.
std::uint64_t perft(int depth, Context& context);

}  // namespace c4
