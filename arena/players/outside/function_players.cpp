// Players that are code in our own process: Python's functions, and TorchScript.

#include <future>
#include <thread>

#include <fmt/ranges.h>

#include "arena/players/outside/outside_player.hpp"
#include "arena/players/players.hpp"
#include "base/clocks.hpp"
#include "base/input_error.hpp"
#include "base/modules.hpp"
#include "base/outside_clock.hpp"
#include "engine/column_scores.hpp"
#include "nn/torch/script_module.hpp"

namespace c4 {
namespace {

/// The function gets one batch at a time.
class FunctionPlayer final : public OutsidePlayer {
 public:
  FunctionPlayer(const PlayerSpec& spec, MoveFunction function, std::string file_digest = "")
      : OutsidePlayer(spec), function_(std::move(function)), file_digest_(std::move(file_digest)) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    const std::scoped_lock lock(turn_);
    const auto turn = function_.take_turn(rngs[0].stream(boards[0].hash()).next());
    std::vector<std::int64_t> columns;
    std::exception_ptr failure;
    try {
      columns = boards.size() > 1 && !is_given_up() ? call(boards) : columns;
    } catch (const Misplay&) {
      failure = std::current_exception();
    }
    // A batch that fails is asked again board by board, to find the games that it costs.
    for (std::size_t i = 0; i < boards.size(); ++i) {
      moves[i] = checked_move(boards[i], [&] {
        return columns.empty() ? call(boards.subspan(i, 1)).front() : columns[i];
      });
    }
    if (failure && !contains(moves, forfeit)) {
      moves[0] =
          checked_move(boards[0], [&]() -> std::int64_t { std::rethrow_exception(failure); });
    }
  }

  /// A function has no file, so it is known by its moves, or by its code if they vary under one
  /// seed.
  [[nodiscard]] std::string digest() const override {
    if (!file_digest_.empty()) {
      return file_digest_;
    }
    const std::vector<Column> moves = moves_of(*this, sample_boards());
    return moves == moves_of(*this, sample_boards()) ? fmt::to_string(fmt::join(moves, ""))
                                                     : function_.code;
  }

  /// On a thread of its own, which is left behind if it takes too long.
  [[nodiscard]] std::vector<std::int64_t> call(std::span<const Board> boards) const {
    std::packaged_task task([moves = function_.moves, is_labs = is_thread_the_labs(),
                             kept = std::vector(boards.begin(), boards.end())] {
      if (is_labs) {
        count_thread_as_the_labs();
      }
      const std::vector<std::int64_t> chosen = moves(kept);
      return std::pair(chosen, is_labs ? thread_clock() : 0);
    });
    std::future columns = task.get_future();
    std::thread thread(std::move(task));
    if (columns.wait_for(std::chrono::duration<double>(timeout())) != std::future_status::ready) {
      thread.detach();
      function_.abandon();
      throw hang(timeout());
    }
    thread.join();
    try {
      const auto [chosen, seconds] = columns.get();
      delegated_seconds += seconds;
      return chosen;
    } catch (const Misplay&) {
      throw;
    } catch (const std::exception& error) {
      throw Misplay(&Faults::crashes, fmt::format("it raised {}", error.what()));
    }
  }

 private:
  MoveFunction function_;
  std::string file_digest_;
  mutable std::mutex turn_;
};

std::unique_ptr<Player> make_python_player(const PlayerSpec& spec) {
  if (!spec.function) {
    throw InputError(
        "it is a function in Python, so only a call from Python that is given it can play it");
  }
  return std::make_unique<FunctionPlayer>(spec, *spec.function);
}

std::unique_ptr<Player> make_torchscript_player(const PlayerSpec& spec) {
  const std::shared_ptr network =
      load_libtorch_module<decltype(c4lab_script_module)>("script")()->load(spec.source);
  const auto moves = [network](std::span<const Board> boards) {
    std::vector<Evaluation> answers(boards.size());
    network->evaluate(boards, answers);
    std::vector<std::int64_t> columns(boards.size());
    std::ranges::transform(boards, answers, columns.begin(),
                           [](const Board& board, const Evaluation& answer) {
                             if (has_nan(answer.scores, board)) {
                               throw not_a_number();
                             }
                             return highest_column(answer.scores, board.playable());
                           });
    return columns;
  };
  auto player = std::make_unique<FunctionPlayer>(spec, MoveFunction{.moves = moves},
                                                 digest_of({&spec.source, 1}));
  try {
    static_cast<void>(player->call(std::array{Board(), Board().after(0)}));
  } catch (const Misplay& misplay) {
    if (misplay.count != not_a_number().count) {
      throw InputError(
          "it must take float32 boards of shape (N, 2, {0}, {1}) to scores of shape (N, {1}), but "
          "{2}",
          row_count, column_count, misplay.what());
    }
  }
  return player;
}

}  // namespace

bool is_network(const PlayerSpec& spec) {
  return spec.model || spec.kind == "torchscript" || (spec.function && spec.function->is_network);
}

extern PlayerKind python_player() { return outside_kind("python", make_python_player); }

extern PlayerKind torchscript_player() {
  return outside_kind("torchscript", make_torchscript_player);
}

}  // namespace c4
