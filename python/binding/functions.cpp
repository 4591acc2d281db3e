// A user's reward, mutation and player. The package's Python has checked what each returns.

#include "arena/players/outside/outside_player.hpp"
#include "genetic/settings.hpp"
#include "python/binding/binding.hpp"
#include "train/learners/reward.hpp"

namespace c4::python {
namespace {

Reward as_reward(const Shared& function) {
  return [function](std::span<const SeatedGame> games, Rng rng) {
    const TrainingLock lock;
    py::array_t<std::int64_t> moves({std::ssize(games), py::ssize_t{cell_count}});
    py::array_t<std::int64_t> outcomes(std::ssize(games));
    std::fill_n(moves.mutable_data(), moves.size(), -1);
    for (py::ssize_t i = 0; i < std::ssize(games); ++i) {
      const Game& game = games[i].game;
      const int for_first = game.status() == Status::first_won ? 1 : -1;
      std::ranges::copy(game.moves(), moves.mutable_data(i));
      outcomes.mutable_at(i) = game.board().is_lost() ? for_first : 0;
    }
    const Floats weights = (*function)(moves, outcomes, rng.next());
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

/// The function returns columns, or else whether it crashed and what it did.
MoveFunction as_player(const Shared& function, const Shared& abandon) {
  const auto moves = [function](std::span<const Board> boards) {
    const py::gil_scoped_acquire lock;
    const py::object answer = (*function)(planes_of(boards));
    if (py::isinstance<py::tuple>(answer)) {
      const auto [has_crashed, deed] = answer.cast<std::pair<bool, std::string>>();
      throw Misplay(has_crashed ? &Faults::crashes : &Faults::illegal_moves, deed);
    }
    return answer.cast<std::vector<std::int64_t>>();
  };
  return {.moves = moves, .abandon = [abandon] {
            const py::gil_scoped_acquire lock;
            (*abandon)();
          }};
}

}  // namespace

void bind_functions(py::module_& module) {
  module.def("lend_reward", [](const std::string& name, const py::object& function) {
    return lend(name, as_reward(shared(function)));
  });
  module.def("lend_mutation", [](const std::string& name, const py::object& function) {
    return lend(name, as_mutation(shared(function)));
  });
  module.def("lend_player",
             [](const std::string& name, const py::object& function, const py::object& abandon) {
               return lend(name, as_player(shared(function), shared(abandon)));
             });
  module.def("raise_in_thread",
             [](unsigned long thread) { PyThreadState_SetAsyncExc(thread, PyExc_TimeoutError); });
}

}  // namespace c4::python
