// A user's trainer, and the population as it sees that.

#include "base/clocks.hpp"
#include "base/outside_clock.hpp"
#include "lab/config/config.hpp"
#include "lab/store/players.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

/// A member, and another or else an outsider.
using Pair = std::tuple<int, int, const Player*>;

/// The pairs' places, in rounds that a population can play: one who learns has no other series in
/// a round, and self-play has rounds of its own. Each member meets its series in their order.
std::vector<std::vector<int>> rounds_of(std::span<const Pairing> pairings, int members) {
  std::vector<int> may_play(members);  // the first turn in which each may
  std::vector<int> may_learn(members);
  std::map<std::pair<int, bool>, std::vector<int>> rounds;
  for (int place = 0; const Pairing& pairing : pairings) {
    const std::array seats{std::pair(pairing.a, pairing.of_a.learns()),
                           std::pair(pairing.b, pairing.of_b.learns())};
    int turn = 0;
    for (const auto& [member, learns] : seats) {
      turn = std::max(turn, (learns ? may_learn : may_play)[member]);
    }
    for (const auto& [member, learns] : seats) {
      may_learn[member] = std::max(may_learn[member], turn + 1);
      may_play[member] = learns ? turn + 1 : may_play[member];
    }
    rounds[{turn, pairing.a == pairing.b && pairing.outsider == nullptr}].push_back(place++);
  }
  return mapped(rounds, [](const auto& round) { return round.second; });
}

void as_in_training(Pairing& pairing, int number, bool a_learns, bool b_learns) {
  if (pairing.a == pairing.b) {  // one member, in one seat or in both
    a_learns = b_learns = a_learns || pairing.outsider == nullptr;
  }
  pairing.number = number;
  pairing.of_a.rate = a_learns ? 1 : 0;
  pairing.of_b.rate = b_learns ? 1 : 0;
  pairing.match.reset();
}

/// Behind `Population` of python/c4lab/population.py, which checks the members' numbers.
class Members {
 public:
  Members(Population& population, Architecture architecture)
      : population_(population), architecture_(std::move(architecture)) {}
  ~Members() { population_.interrupt_on(nullptr); }
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;

  /// The wins, the draws and the losses, as three rows.
  py::array_t<std::int64_t> play(const std::vector<Pair>& pairs, bool a_learns, bool b_learns,
                                 std::uint64_t seed) {
    py::array_t<std::int64_t> tallies({py::ssize_t{3}, std::ssize(pairs)});
    auto cells = tallies.mutable_unchecked<2>();
    const py::gil_scoped_release unlocked;
    std::vector<Pairing> pairings;
    for (const auto& [a, b, outsider] : pairs) {
      if (outsider != nullptr && !population_.meets_outsiders()) {
        throw InputError("members that are stacked play only each other; set `backend: torch`");
      }
      Pairing& pairing = pairings.emplace_back(match_between(a, b, MatchRules()));
      pairing.outsider = outsider;
      if (a_learns || b_learns) {
        as_in_training(pairing, static_cast<int>(pairings.size()), a_learns, b_learns);
      }
    }
    population_.interrupt_on(&is_given_up);
    for (const std::vector<int>& places : rounds_of(pairings, population_.size())) {
      if (is_given_up) {
        throw Interrupted();
      }
      const std::vector results =
          population_.play(mapped(places, [&](int place) { return pairings[place]; }), Rng(seed));
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto [wins, draws, losses] = results[i].tally;
        for (py::ssize_t row = 0; const std::uint64_t count : {wins, draws, losses}) {
          cells(row++, places[i]) = static_cast<std::int64_t>(count);
        }
      }
      append(played_, results);
    }
    return tallies;
  }

  StepReport take_report() { return StepReport::of(std::exchange(played_, {})); }

  [[nodiscard]] py::dict weights(int member) const {
    return to_python(population_.save(member).weights);
  }

  void set_weights(int member, const py::dict& arrays) {
    NetworkState state = population_.save(member);
    for (auto& [name, tensor] : to_tensors(arrays)) {
      const auto own = state.weights.find(name);
      if (own == state.weights.end()) {
        throw InputError("a member has no weights {:?}, only {}", name,
                         fmt::join(std::views::keys(state.weights), ", "));
      }
      if (own->second.shape != tensor.shape) {
        throw InputError("a member's {} has the shape {}, not {}", name, own->second.shape,
                         tensor.shape);
      }
      own->second = std::move(tensor);
    }
    population_.load(member, state);
  }

  void copy(int source, int target) { population_.load(target, population_.save(source)); }

  [[nodiscard]] std::vector<Column> moves(int member, const Floats& planes) const {
    const std::vector<Board> boards = boards_of(planes);
    const py::gil_scoped_release unlocked;
    return population_.best_moves(member, boards);
  }

  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const Architecture& architecture() const { return architecture_; }

  std::atomic<bool> is_given_up = false;  ///< the step is

 private:
  Population& population_;
  Architecture architecture_;
  std::vector<SeriesResult> played_;
};

/// The interpreter's lock is held for the call, and Interrupted comes out as it went in.
template <class Result, class... Arguments>
Result call(const Shared& object, const char* method, const Arguments&... arguments) {
  const TrainingLock lock;
  try {
    return object->attr(method)(arguments...).template cast<Result>();
  } catch (const py::error_already_set& error) {
    if (error.matches(py::module_::import("c4lab._core").attr("Interrupted"))) {
      throw Interrupted();
    }
    throw;
  }
}

std::string arguments_of(const ConfigParts& config) {
  return Json(config.of<UserTrainerSettings>().arguments).dump();
}

/// Drives a `Driver` of python/c4lab/_driver.py.
class PythonTrainer final : public Trainer {
 public:
  PythonTrainer(const Shared& recipe, Population& population, const Config& config, Rng rng)
      : members_(population, config.architecture()), rng_(rng) {
    const TrainingLock lock;
    driver_ = shared(recipe->attr("start")(
        arguments_of(config), py::cast(&members_, py::return_value_policy::reference),
        rng.stream("start").next(), config.budget.time, config.budget.cpu));
  }
  ~PythonTrainer() override {
    // By Python's own calls, which cannot throw.
    const PyGILState_STATE before = PyGILState_Ensure();
    Py_XDECREF(PyObject_CallMethod(driver_->ptr(), "close", nullptr));
    PyErr_Clear();
    PyGILState_Release(before);
  }
  PythonTrainer(const PythonTrainer&) = delete;
  PythonTrainer& operator=(const PythonTrainer&) = delete;

  StepReport step() override {
    champion_.reset();
    members_.take_report();  // of games that chose a champion, or of a step that was undone
    const auto [own_games, cpu, waited] =
        call<std::tuple<std::uint64_t, double, double>>(driver_, "step", seed_for("step"));
    StepReport report = members_.take_report();
    report.games += own_games;
    cpu_seconds_ += cpu;
    seconds_waited_ += waited;
    games_ += report.games;
    ++steps_;
    return report;
  }

  [[nodiscard]] Champion champion() const override {
    if (!champion_) {
      champion_ = choose_champion();
    }
    return *champion_;
  }

  [[nodiscard]] double cpu_seconds_elsewhere() const override { return cpu_seconds_; }
  [[nodiscard]] double seconds_waited() const override { return seconds_waited_; }

  [[nodiscard]] Json metrics() const override {
    return Json::parse(call<std::string>(driver_, "metrics"));
  }
  [[nodiscard]] std::string warning() const override {
    return call<std::string>(driver_, "warning");
  }

  [[nodiscard]] SavedState save() const override {
    SavedState saved{.fields = {{"steps", steps_}, {"games", games_}}};
    saved.put_bytes("state", call<std::string>(driver_, "save"));
    return saved;
  }

  void load(SavedState saved) override {
    champion_.reset();
    members_.is_given_up = false;
    steps_ = saved.fields.at("steps");
    games_ = saved.fields.at("games");
    const TrainingLock lock;
    call<py::object>(driver_, "load", py::bytes(saved.take_bytes("state")));
  }

 private:
  [[nodiscard]] std::uint64_t seed_for(const char* use) const {
    return rng_.stream(use).stream(steps_).next();
  }

  [[nodiscard]] Champion choose_champion() const {
    const TrainingLock lock;
    const auto chosen = call<py::object>(driver_, "champion", seed_for("champion"));
    if (py::isinstance<py::tuple>(chosen)) {
      const auto [architecture, weights] = chosen.cast<std::pair<Architecture, py::dict>>();
      return {.weights = to_tensors(weights), .games = games_, .architecture = architecture};
    }
    const int member = chosen.cast<int>();
    if (!members_.population().is_sound(member)) {
      throw Diverged("its champion's", ", or what its trainer does to the weights");
    }
    return {.weights = members_.population().save(member).weights, .games = games_};
  }

  Members members_;
  Rng rng_;
  Shared driver_;
  std::uint64_t steps_ = 0;
  std::uint64_t games_ = 0;
  double cpu_seconds_ = 0;
  double seconds_waited_ = 0;
  mutable std::optional<Champion> champion_;  // so that it is chosen once between two steps
};

/// `recipe` is a `Recipe` of python/c4lab/_recipe.py.
UserTrainer as_trainer(const Shared& recipe) {
  return {.arguments = recipe->attr("arguments").cast<std::vector<std::string>>(),
          .members =
              [recipe](const ConfigParts& config) {
                return call<int>(recipe, "members", arguments_of(config));
              },
          .make =
              [recipe](Population& population, const ConfigParts& config, Rng rng) {
                return std::make_unique<PythonTrainer>(recipe, population, config.of<Config>(),
                                                       rng);
              }};
}

}  // namespace

void bind_trainers(py::module_& module, py::class_<Context>& context) {
  share_exception<Interrupted>(module, "Interrupted", PyExc_BaseException);
  py::class_<Members>(module, "Members")
      .def("__len__", [](const Members& members) { return members.population().size(); })
      .def("play", &Members::play)
      .def("give_up", [](Members& members) { members.is_given_up = true; })
      .def("weights", &Members::weights)
      .def("set_weights", &Members::set_weights)
      .def("copy", &Members::copy)
      .def("moves", &Members::moves)
      .def("architecture", [](const Members& members) { return members.architecture(); });
  context.def("add_trainer", [](Context& own, const std::string& name, const py::object& recipe) {
    return own.code.add(name, as_trainer(shared(recipe)));
  });
  module.attr("most_members") = most_users_members;
  module.def("count_thread_as_the_labs", count_thread_as_the_labs);
  module.def("is_code", is_code);
  module.def("thread_clock", thread_clock);
  module.def("outside_clock", outside_clock);
  module.def("process_clock", process_clock);
}

}  // namespace c4::python
