#include <atomic>
#include <cmath>
#include <cstdio>
#include <ranges>

#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "engine/notation.hpp"

namespace c4::cli {
namespace {

/// Prints answers one by one, as lines or as the parts of one JSON object.
class AnswerPrinter {
 public:
  explicit AnswerPrinter(bool as_json) : as_json_(as_json) {}

  void print(const Game& game, const Answer& answer) {
    const std::string position = position_text(game);
    if (as_json_) {
      std::string text = json_text(joined({{"position", position}}, answer.fields), 2);
      text.pop_back();
      print_out(
          fmt::format("{}\n    {}", is_empty_ ? opening : ",", escaped(text, {{'\n', "\n    "}})),
          caller_);
    } else {
      fmt::print("{} {}\n", position, answer.text);
      static_cast<void>(std::fflush(stdout));
    }
    is_empty_ = false;
  }

  void finish(bool is_stopped) const {
    if (as_json_) {
      print_out(fmt::format("{}]{}\n}}\n", is_empty_ ? opening : "\n  ",
                            is_stopped ? ",\n  \"stopped\": true" : ""),
                caller_);
    }
  }

 private:
  static constexpr const char* opening = "{\n  \"positions\": [";

  Caller* caller_ = Caller::here();
  bool as_json_;
  bool is_empty_ = true;
};

}  // namespace

void Answer::add_scores(const MoveScores& scores) {
  for (const std::optional<double>& score : scores) {
    const bool is_whole = score && std::abs(*score) < 1e15 && *score == std::floor(*score);
    const Json number = is_whole ? Json(std::llround(*score)) : Json(score.value_or(0));
    fields["scores"].push_back(score ? number : Json());
    text += text.empty() ? "" : " ";
    text += score ? fmt::format("{:.7g}", *score) : "x";
  }
}

void print_answers(const Arguments& arguments, int threads, Sharing sharing,
                   const std::function<Answer(const Question&)>& answer) {
  AnswerPrinter printer(arguments.has("--json"));
  std::map<std::size_t, std::pair<Game, Answer>> early;  // ahead of one that is not ready
  std::size_t printed = 0;
  std::atomic<std::size_t> answered = 0;
  const auto hand_over = [&] {
    for (const auto& [game, found] : std::views::values(early)) {
      printer.print(game, found);
    }
    printer.finish(true);
  };
  {
    Workers workers = command_workers(threads);
    Watcher watcher({"positions", 0, [&] { return answered.load(); }, hand_over});
    const auto answer_and_print = [&](const Game& game, std::size_t number, Workers& own) {
      Answer found = answer({game, game.board(), number, own});
      watcher.keep([&] {
        ++answered;
        early.try_emplace(number, game, std::move(found));
        for (; early.contains(printed); early.erase(printed++)) {
          printer.print(early[printed].first, early[printed].second);
        }
      });
    };
    arguments.take_positions(Openness::required, [&](std::span<const Game> positions) {
      watcher.expect(positions.size());
      // Threads waste least on positions of their own, if there are enough to keep all busy.
      const bool apart =
          sharing == Sharing::by_position ||
          (sharing == Sharing::by_position_if_many && std::ssize(positions) >= 4 * threads);
      const std::size_t before = printed;
      std::atomic<std::size_t> next = 0;
      workers.for_each(apart ? std::min<std::size_t>(threads, positions.size()) : 1,
                       [&](std::size_t /*thread*/) {
                         Workers alone = workers.alone();
                         for (std::size_t i = next++; i < positions.size(); i = next++) {
                           workers.check_interruption();
                           answer_and_print(positions[i], before + i, apart ? alone : workers);
                         }
                       });
    });
  }
  printer.finish(false);
}

}  // namespace c4::cli
