// Python runs the command line's own commands, so both have the same checks and results.

#include <mutex>

#include "arena/players/outside/outside_player.hpp"
#include "base/caller.hpp"
#include "base/installation.hpp"
#include "base/json.hpp"
#include "cli/command_line.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

std::vector<const char*> arguments_of(const std::vector<std::string>& words) {
  std::vector<const char*> arguments{"c4lab"};
  append(arguments, mapped(words, &std::string::c_str));
  return arguments;
}

/// One thread runs it, while another shows its progress and may stop it.
class Call {
 public:
  explicit Call(bool can_redraw) {
    caller_.can_redraw = can_redraw;
    caller_.show = [this](std::string_view text) {
      const std::scoped_lock lock(mutex_);
      progress_ += text;
    };
  }

  /// On a thread that runs nothing else.
  py::bytes run(const std::vector<std::string>& words) {
    try {
      const py::gil_scoped_release unlocked;
      const std::vector<const char*> arguments = arguments_of(words);
      Caller::here() = &caller_;
      cli::run_command_line(static_cast<int>(arguments.size()), arguments.data());
    } catch (const Json::exception& error) {
      throw InputError("one of the run's JSON files is damaged: {}", error.what());
    }
    return caller_.answer;
  }

  void stop() { caller_.stop = true; }

  py::bytes take_progress() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(progress_, {});
  }

 private:
  Caller caller_;
  std::mutex mutex_;
  std::string progress_;
};

void describe_installation(const std::vector<std::string>& command, py::function prepare_libtorch,
                           const std::optional<std::string>& gpu_platform) {
  // The function is never freed, since the installation outlives the interpreter.
  const auto prepare = [function = prepare_libtorch.release()] {
    const py::gil_scoped_acquire lock;
    try {
      return function().cast<std::string>();
    } catch (const py::error_already_set& error) {
      throw std::runtime_error(py::str(error.value()));
    }
  };
  installation() = {
      .command = command, .prepare_libtorch = prepare, .pytorchs_platform = gpu_platform};
}

}  // namespace

void bind_calls(py::module_& module) {
  py::class_<Call>(module, "Call")
      .def(py::init<bool>())
      .def("run", &Call::run)
      .def("stop", &Call::stop)
      .def("take_progress", &Call::take_progress);
  module.def("run_program", [](const std::vector<std::string>& words) {
    const std::vector<const char*> arguments = arguments_of(words);
    const py::gil_scoped_release unlocked;
    return cli::run_program(static_cast<int>(arguments.size()), arguments.data());
  });
  module.def("describe_installation", describe_installation);
  module.def("run_agents_with", [](const std::string& python) { python_for_agents() = python; });
}

}  // namespace c4::python
