// A user's reward, mutation and player. The package's Python has checked what each returns.

#include "arena/players/outside/outside_player.hpp"
#include "genetic/settings.hpp"
#include "python/binding/binding.hpp"
#include "train/learners/reward.hpp"

namespace c4::python {
namespace {

/// Always the same. Half avoid losing at once, so that some are long or drawn.
py::tuple sample_games() {
  std::vector<SeatedGame> games(64);
  Rng rng;
  for (std::size_t i = 0; i < games.size(); ++i) {
    for (Game& game = games[i].game; !game.board().is_over();) {
      const Board board = game.board();
      const bool is_careful = i % 2 == 0 && board.winning_moves() == 0 && board.safe_moves() != 0;
      game.play(random_column(is_careful ? board.safe_moves() : board.playable(), rng));
    }
  }
  return arrays_of(games);
}

Reward as_reward(const Shared& function) {
  return [function](std::span<const SeatedGame> games, Rng rng) {
    const TrainingLock lock;
    const Floats weights = (*function)(*arrays_of(games), rng.next());
    std::vector<MoveRewards> rewards(games.size());
    for (py::ssize_t i = 0; i < std::ssize(games); ++i) {
      std::copy_n(weights.data(i), cell_count, rewards[i].begin());
    }
    return rewards;
  };
}

Mutation as_mutation(const Shared& function) {
  return [function](const Tensors& parent, Rng rng) {
    const TrainingLock lock;
    return to_tensors((*function)(to_python(parent), rng.next()));
  };
}

/// `player` is a `_Function` of python/c4lab/players.py.
MoveFunction as_player(const Shared& player) {
  const auto moves = [player](std::span<const Board> boards) {
    const py::gil_scoped_acquire lock;
    py::object answer;
    try {
      answer = player->attr("moves")(planes_of(boards));
    } catch (const py::error_already_set& error) {
      throw Misplay(&Faults::crashes,
                    py::str(player->attr("describe")(error.value(), error.trace())),
                    std::current_exception());
    }
    if (py::isinstance<py::str>(answer)) {
      throw Misplay(&Faults::illegal_moves, py::str(answer));
    }
    return answer.cast<std::vector<std::int64_t>>();
  };
  const auto call = [](const Shared& object, const char* method) {
    const TrainingLock lock;
    object->attr(method)();
  };
  const auto take_turn = [=](std::uint64_t seed) {
    const TrainingLock lock;
    const Shared turn = shared(player->attr("take_turn")(seed));
    return std::shared_ptr<void>(nullptr, [=](void* /*nothing*/) { call(turn, "close"); });
  };
  return {.moves = moves,
          .abandon = [=] { call(player, "abandon"); },
          .take_turn = take_turn,
          .is_network = player->attr("is_network").cast<bool>(),
          .code = player->attr("code").cast<std::string>()};
}

}  // namespace

py::tuple arrays_of(std::span<const SeatedGame> games) {
  py::array_t<std::int64_t> moves({std::ssize(games), py::ssize_t{cell_count}});
  py::array_t<std::int64_t> outcomes(std::ssize(games));
  std::fill_n(moves.mutable_data(), moves.size(), -1);
  for (py::ssize_t i = 0; i < std::ssize(games); ++i) {
    const Game& game = games[i].game;
    const int for_first = game.status() == Status::first_won ? 1 : -1;
    std::ranges::copy(game.moves(), moves.mutable_data(i));
    outcomes.mutable_at(i) = game.board().is_lost() ? for_first : 0;
  }
  return py::make_tuple(moves, outcomes);
}

void bind_functions(py::module_& module, py::class_<Context>& context) {
  module.def("sample_games", sample_games);
  context.def("add_reward", [](Context& own, const std::string& name, const py::object& function) {
    return own.code.add(name, as_reward(shared(function)));
  });
  context.def("add_mutation",
              [](Context& own, const std::string& name, const py::object& function) {
                return own.code.add(name, as_mutation(shared(function)));
              });
  context.def("add_player", [](Context& own, const std::string& name, const py::object& player) {
    return own.code.add(name, as_player(shared(player)));
  });
  module.def("raise_in_thread", [](unsigned long thread, const py::type& error) {
    PyThreadState_SetAsyncExc(thread, error.ptr());
  });
}

}  // namespace c4::python
