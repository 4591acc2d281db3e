// What the page can ask of the engine. web/play/engine.ts has the questions and answers as types.
// Nothing here may throw: the build has no exceptions.
#include <map>

#include "arena/matches/match.hpp"
#include "arena/players/commentary.hpp"
#include "arena/players/player_spec.hpp"
#include "base/json.hpp"
#include "engine/notation.hpp"
#include "engine/search/heuristics.hpp"

namespace c4 {
namespace {

/// 1, 0 or -1 for the mover, if the next move or the player's score proves how this move ends.
std::optional<int> proven_outcome(const PlayerSpec& player, const Board& board, Column column,
                                  double score) {
  const Board after = board.after(column);
  if (after.is_over()) {
    return after.is_lost() ? 1 : 0;
  }
  if (after.winning_moves() != 0) {
    return -1;
  }
  if (!player_kinds().at(player.kind).is_proof(player, score)) {
    return std::nullopt;
  }
  return static_cast<int>(score > 0) - static_cast<int>(score < 0);
}

/// The move that the player would choose, without its search being made again.
Column move_by_scores(const PlayerSpec& player, const Board& board, const MoveScores& scores,
                      Rng& rng) {
  if (rng.uniform() < player.blunder) {
    return random_move(board, rng);
  }
  const Bitboard best = top_moves(scores);
  return player.model ? first_column(best) : random_column(best, rng);
}

struct LoadedModel {
  std::string file;
  std::shared_ptr<const Model> model;
  std::unique_ptr<Evaluator> network;
};

std::map<int, LoadedModel> models;

const LoadedModel& model_at(int index) {
  LoadedModel& loaded = models.at(index);
  if (!loaded.model) {
    loaded.model = std::make_shared<Model>(decode_model(std::exchange(loaded.file, {})));
    loaded.network = make_evaluator(*loaded.model);
  }
  return loaded;
}

PlayerSpec spec_of(const Json& player) {
  return {.kind = player_kinds().at(player.at("kind").get<std::string>()).name,
          .level = player.at("level"),
          .options = player.at("options"),
          .blunder = player.at("blunder"),
          .model = player.contains("model") ? model_at(player.at("model")).model : nullptr};
}

/// The last two players are kept, since a model's takes a copy of its weights.
const Player& player_for(const Json& wanted) {
  static std::map<std::string, std::unique_ptr<Player>> players;
  const std::string key = wanted.dump();
  if (!players.contains(key)) {
    if (players.size() == 2) {
      players.clear();
    }
    players[key] = make_player(spec_of(wanted));
  }
  return *players[key];
}

Json view(const Reading& reading) {
  const Game& game = reading.game;
  const Board& board = game.board();
  const Bitboard winners = discs_in_lines(board.theirs());
  const auto before = game.boards_before();
  Json discs = Json::array();
  for (int ply = 0; ply < board.ply(); ++ply) {
    const Column column = game.moves()[ply];
    const Bitboard cell = before[ply].playable() & column_cells(column);
    discs.push_back({{"column", column},
                     {"row", std::countr_zero(cell) % column_stride},
                     {"side", ply % 2},
                     {"wins", (winners & cell) != 0}});
  }
  Json legal = Json::array();
  for (Column column = 0; column < column_count; ++column) {
    legal.push_back(!board.is_over() && board.can_play(column));
  }
  const int for_mover = board.is_lost() ? 0 : windows_heuristic(board.mine(), board.theirs());
  return {{"fault", reading.fault},
          {"position", board.ply() == 0 ? "" : position_text(game)},
          {"status", status_names.of(game.status())},
          {"turn", board.ply() % 2},
          {"discs", discs},
          {"legal", legal},
          {"heuristic", board.first_to_move() ? for_mover : -for_mover}};
}

Json weights(const Json& player, const Board& board, Rng& rng) {
  const PlayerSpec spec = spec_of(player);
  const MoveScores scores = player_for(player).scores(board);
  Json answer{{"column", move_by_scores(spec, board, scores, rng)}};
  for (Column column = 0; column < column_count; ++column) {
    const std::optional<double>& score = scores.at(column);
    const auto outcome = score ? proven_outcome(spec, board, column, *score) : std::nullopt;
    answer["scores"].push_back(score ? Json(*score) : Json());
    answer["outcomes"].push_back(outcome ? Json(*outcome) : Json());
  }
  if (player.contains("model")) {
    if (const LoadedModel& loaded = model_at(player.at("model"));
        loaded.model->architecture.heads().value) {
      Evaluation evaluation;
      loaded.network->evaluate({&board, 1}, {&evaluation, 1});
      answer["value"] = evaluation.value;
    }
  }
  return answer;
}

Json answer(const Json& question) {
  const std::string topic = question.at("topic");
  const std::string position = question.value("position", "");
  const Reading reading = read_position(position.empty() ? "-" : position);
  const Board& board = reading.game.board();
  Rng rng(question.value("seed", 0U));
  if (topic == "size") {
    return {{"columns", column_count}, {"rows", row_count}, {"connect", line_length}};
  }
  if (topic == "view") {
    return view(reading);
  }
  if (topic == "openings") {
    Json openings;
    for (const Game& game : choose_openings(question.at("count"), std::nullopt, rng)) {
      openings.push_back(position_text(game));
    }
    return openings;
  }
  if (topic == "weights") {
    return weights(question.at("player"), board, rng);
  }
  if (topic == "move") {
    return player_for(question.at("player")).move(board, rng);
  }
  solver::Solver solver = solver::shared_solver();
  if (topic == "hint") {
    const std::optional<solver::Hint> hint = hint_for(solver, board);
    return {{"column", hint ? Json(hint->column) : Json()}, {"text", hint_text(hint)}};
  }
  const solver::Review review = review_of(solver, reading.game);
  const int opening = question.at("opening");
  return {
      {"ply", review.losing && review.losing->ply >= opening ? Json(review.losing->ply) : Json()},
      {"text", review_text(reading.game, review, opening)}};
}

}  // namespace
}  // namespace c4

/// The page then copies the model's file there.
extern "C" char* c4_room_for_model(int index, std::size_t bytes) {
  std::string& file = c4::models[index].file;
  file.resize(bytes);
  return file.data();
}

/// JSON in and out. The answer lasts until the next call.
extern "C" const char* c4_answer(const char* question) {
  static std::string text;
  text = c4::json_text(c4::answer(c4::Json::parse(question)));
  return text.c_str();
}
