#pragma once

#include <memory>
#include <optional>
#include <span>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "arena/matches/play_games.hpp"
#include "lab/context.hpp"
#include "nn/encoding.hpp"
#include "nn/tensors.hpp"

/// The module `c4lab._core`. python/c4lab/_core.pyi lists all that it offers.
namespace c4::python {

namespace py = pybind11;

using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;

/// The interpreter's lock, for a thread of ours that takes it often. Python would make and free a
/// state for that thread each time, which costs as much as a small network's work.
class TrainingLock {
 public:
  TrainingLock() {
    [[maybe_unused]] thread_local const KeptState kept;
    lock_.emplace();
  }

 private:
  class KeptState {
   public:
    KeptState() {
      if (PyGILState_GetThisThreadState() == nullptr) {
        PyGILState_Ensure();
        state_ = PyEval_SaveThread();
      }
    }
    ~KeptState() {
      if (state_ != nullptr && Py_IsInitialized() != 0) {
        PyEval_RestoreThread(state_);
        PyGILState_Release(PyGILState_UNLOCKED);
      }
    }
    KeptState(const KeptState&) = delete;
    KeptState& operator=(const KeptState&) = delete;

   private:
    PyThreadState* state_ = nullptr;
  };

  std::optional<py::gil_scoped_acquire> lock_;
};

/// A Python object that any thread may copy or drop, with or without the interpreter's lock.
using Shared = std::shared_ptr<py::object>;

inline Shared shared(py::object object) {
  return {new py::object(std::move(object)), [](py::object* dropped) {
            const py::gil_scoped_acquire lock;
            delete dropped;
          }};
}

/// Every board's extension raises the standard board's class, so that one `except` catches all.
template <class Error>
void share_exception(py::module_& module, const char* name, py::handle base) {
  if (is_standard_board) {
    py::register_local_exception<Error>(module, name, base);
    return;
  }
  static const py::handle type =
      py::object(py::module_::import("c4lab._core").attr(name)).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      py::set_error(type, error.what());
    }
  });
}

/// [board, side, row, column], as users' networks read them.
inline Floats planes_of(std::span<const Board> boards) {
  Floats planes(
      {std::ssize(boards), py::ssize_t{2}, py::ssize_t{row_count}, py::ssize_t{column_count}});
  encode(boards, Encoding::discs, std::span(planes.mutable_data(), planes.size()));
  return planes;
}

/// The reverse. Throws InputError unless a move can be made on each.
std::vector<Board> boards_of(const Floats& planes);

/// The scores and a value for each of the sample boards.
Floats outputs_for_samples(const Evaluator& network);

/// The moves and the outcomes, as `Games` takes them.
py::tuple arrays_of(std::span<const SeatedGame> games);

/// A dictionary of arrays, and back.
py::dict to_python(const Tensors& tensors);
Tensors to_tensors(const py::handle& arrays);

void bind_calls(py::module_& module);
void bind_environment(py::module_& module);
void bind_functions(py::module_& module, py::class_<Context>& context);
void bind_models(py::module_& module, py::class_<Context>& context);
void bind_networks(py::module_& module, py::class_<Context>& context);
void bind_players(py::module_& module);
void bind_trainers(py::module_& module, py::class_<Context>& context);

}  // namespace c4::python
