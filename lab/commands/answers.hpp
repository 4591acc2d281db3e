#pragma once

#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "lab/commands/positions.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {

inline Parameter positions_parameter(std::vector<Game>& positions) {
  return parameter("POSITION", positions,
                   "Moves as columns, such as 4453, or - for the empty board. With none, they are "
                   "read from standard input, one a line",
                   parse_moves_or_board);
}

/// Appends a score for each column, with `x` or null for a full one.
inline void add_scores(Reply& reply, const MoveScores& scores) {
  for (const std::optional<double>& score : scores) {
    const bool is_whole = score && std::abs(*score) < 1e15 && *score == std::floor(*score);
    const Json number = is_whole ? Json(std::llround(*score)) : Json(score.value_or(0));
    reply.json["scores"].push_back(score ? number : Json());
    reply.text += reply.text.empty() ? "" : " ";
    reply.text += score ? fmt::format("{:.7g}", *score) : "x";
  }
}

/// Each kind of answer has a `reply_to` that adds its own part.
Reply position_reply(const Game& game, const auto& answer, const Context& context) {
  Reply reply{{{"position", position_text(game)}}};
  reply_to(answer, reply, context);
  reply.text = fmt::format("{} {}\n", position_text(game), reply.text);
  return reply;
}

template <class Answer>
Reply positions_reply(const Answers<Answer>& answers, const Context& context) {
  return {{{"positions", mapped(answers, [&](const auto& each) {
              return position_reply(each.first, each.second, context).json;
            })}}};
}

/// Calls `answer(game, number, workers)` for each position, none of which may be over. A batch of
/// at least `fewest_apart` gives each thread positions of its own; a smaller one shares the
/// threads.
template <class Answer>
Answers<Answer> answer_positions(std::span<const Game> given, Context& context, int threads,
                                 std::size_t fewest_apart, const auto& answer) {
  std::ranges::for_each(given, require_playing);
  Answers<Answer> all;
  std::map<std::size_t, std::pair<Game, Answer>> early;  // ahead of one that is not ready
  std::size_t passed_on = 0;
  std::atomic<std::size_t> answered = 0;
  const auto pass_on_first = [&] {
    const auto [game, found] = early.extract(early.begin()).mapped();
    context.owns_process ? context.handle(Answered{position_reply(game, found, context)})
                         : all.push_back({game, found});
  };
  const auto hand_over = [&] {
    while (!early.empty()) {
      pass_on_first();
    }
    return positions_reply(all, context);
  };
  Workers workers = command_workers(threads, context);
  Watcher watcher(context, {"positions", 0, [&] { return answered.load(); }, hand_over});
  const auto take = [&](std::span<const Game> positions) {
    watcher.expect(positions.size());
    const bool apart = positions.size() >= fewest_apart;
    const std::size_t before = passed_on;
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t /*thread*/) {
      Workers alone = workers.alone();
      for (std::size_t i = next++; i < positions.size(); i = next++) {
        workers.check_interruption();
        const Answer found = answer(positions[i], before + i, apart ? alone : workers);
        watcher.keep([&] {
          ++answered;
          for (early.try_emplace(before + i, positions[i], found); early.contains(passed_on);
               ++passed_on) {
            pass_on_first();
          }
        });
      }
    };
    workers.for_each(apart ? std::min<std::size_t>(workers.threads(), positions.size()) : 1, work);
  };
  given.empty() ? context.read_positions(/*must_be_playing=*/true, take) : take(given);
  return all;
}

}  // namespace c4
