// Python fills in a command's request, runs it in a context of its own, and gets its result.

#include "base/installation.hpp"
#include "cli/command_line.hpp"
#include "lab/commands/board_choice.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/console.hpp"
#include "lab/output/report/report.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

/// Bytes that are no UTF-8, as a path may have, come back as `os.fsdecode` has them.
py::object decoded(const std::string& text) {
  return py::reinterpret_steal<py::object>(
      PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

/// Each object becomes a dictionary of this type.
py::object json_to_python(const Json& json, const py::type& dictionary) {
  if (json.is_object()) {
    py::object fields = dictionary();
    for (const auto& [key, value] : json.items()) {
      fields[decoded(key)] = json_to_python(value, dictionary);
    }
    return fields;
  }
  if (json.is_array()) {
    return py::cast(
        mapped(json, [&](const Json& item) { return json_to_python(item, dictionary); }));
  }
  if (json.is_number_float()) {
    return std::isfinite(json.get<double>()) ? py::cast(json.get<double>()) : py::none();
  }
  if (json.is_number()) {
    return json < 0 ? py::cast(json.get<std::int64_t>()) : py::cast(json.get<std::uint64_t>());
  }
  if (json.is_boolean()) {
    return py::bool_(json.get<bool>());
  }
  return json.is_null() ? py::none() : decoded(json.get<std::string>());
}

/// `--opening-plies` is `opening_plies`, but for a few that read better otherwise.
std::string keyword_of(std::string_view name) {
  static const std::map<std::string_view, std::string> special{
      {"--as", "side"},    {"--from", "start"}, {"--set", "settings"},
      {"--name", "names"}, {"--arm", "arms"},   {"DIR", "folder"}};
  return special.contains(name)
             ? special.at(name)
             : escaped(lower_case(name.substr(name.find_first_not_of('-'))), {{'-', "_"}});
}

Command command_named(const std::string& name) {
  const std::vector<Command> commands = library_commands();
  return *std::ranges::find(commands, name, &Command::name);
}

/// One thread runs a command in it, while another shows its events and may stop it.
class Call final : public Console {
 public:
  using Value = std::variant<std::vector<std::string>, std::vector<Setting>>;

  Call(std::string erase_line, bool shows_progress) {
    erase_line_ = std::move(erase_line);
    is_quiet_ = !shows_progress;
    first_column = 0;
  }

  py::object run(const std::string& name, const std::map<std::string, Value>& arguments,
                 const py::type& dictionary) {
    Reply reply;
    {
      const py::gil_scoped_release unlocked;
      const Command command = command_named(name);
      for (const Parameter& parameter : command.parameters) {
        const std::string keyword = keyword_of(parameter.name);
        const Value value = arguments.contains(keyword) ? arguments.at(keyword) : Value();
        if (value.index() == 0) {
          parameter.set(std::get<0>(value), keyword);
        } else if (parameter.keys != nullptr) {
          *parameter.keys = std::get<1>(value);
        }
      }
      reply = command.reply(*this);
      reply.json = reply.as_json(*this);
    }
    if (reply.outcome.failure) {
      std::rethrow_exception(reply.outcome.failure);
    }
    return py::make_tuple(json_to_python(reply.json, dictionary), decoded(reply.as_text()));
  }

  /// `callback` gets the run's summary at each comparison.
  void call_back(const py::function& callback, const py::type& dictionary) {
    on_comparison = [callback = shared(callback), dictionary = shared(dictionary)](
                        const Summary& summary, const fs::path& folder) {
      const Json json = joined(record(summary, 0), {{"folder", folder.string()}});
      const std::string text =
          Reply{.text = summary_text(summary), .caveats = caveats_of(summary)}.as_text();
      const py::gil_scoped_acquire lock;
      (*callback)(json_to_python(json, py::type(*dictionary)), decoded(text));
    };
  }

  py::object take_text() {
    const std::scoped_lock lock(text_mutex_);
    return decoded(std::exchange(text_, {}));
  }

  void expect_stop(bool saves_first) override { saves = saves_first; }

  [[nodiscard]] std::string argument(std::string_view flag, std::string_view value) const override {
    return fmt::format("{}={}", keyword_of(flag), value);
  }
  [[nodiscard]] std::string call(std::string_view command, const fs::path& path) const override {
    return command == "play" ? fmt::format(R"(c4lab.export({:?}, "play.html"))", path.string())
                             : fmt::format("c4lab.{}({:?})", command, path.string());
  }

  std::atomic<bool> saves = false;

 protected:
  void write(std::string_view text) override {
    const std::scoped_lock lock(text_mutex_);
    text_ += text;
  }

 private:
  std::mutex text_mutex_;
  std::string text_;
};

void describe_installation(const std::vector<std::string>& command, const std::string& python,
                           py::function prepare_libtorch,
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
  installation() = {command, python, prepare, gpu_platform};
}

}  // namespace

void bind_calls(py::module_& module) {
  py::class_<Setting>(module, "Setting")
      .def(py::init<std::string, std::vector<std::string>, bool, std::string>());
  py::class_<Call, Context>(module, "Call")
      .def(py::init<std::string, bool>())
      .def("run", &Call::run)
      .def("stop", [](Call& call) { call.stop = true; })
      .def("call_back", &Call::call_back)
      .def("forget_callback", [](Call& call) { call.on_comparison = nullptr; })
      .def("is_stopped", [](const Call& call) { return call.stop.load(); })
      .def("saves", [](const Call& call) { return call.saves.load(); })
      .def("clear_progress", &Call::clear_progress)
      .def("take_text", &Call::take_text);
  module.def("flags_of", [](const std::string& name) {
    py::dict flags;
    for (const Command command = command_named(name); const Parameter& each : command.parameters) {
      if (each.name.starts_with("--")) {
        const py::object usual =
            each.takes == Takes::nothing ? py::bool_(false) : py::cast(each.usual);
        flags[py::str(keyword_of(each.name))] = py::make_tuple(usual, each.help);
      }
    }
    return flags;
  });
  module.attr("everything") = no_value;
  module.def("metric_rows", [](const std::string& folder) {
    return json_to_python(metric_rows(folder, 0), py::type::of(py::dict()));
  });
  module.def("numbers_csv",
             [](const std::string& folder) { return numbers_csv(std::array{fs::path(folder)}); });
  module.def("run_program",
             [](const std::vector<std::string>& words, const py::function& on_board) {
               const py::gil_scoped_release unlocked;
               return cli::run_program(words, [&](BoardSize board, auto /*the same words*/) {
                 const py::gil_scoped_acquire lock;
                 try {
                   return on_board(board.sides(), board.connect).cast<int>();
                 } catch (const py::error_already_set& error) {
                   throw std::runtime_error(py::str(error.value()));
                 }
               });
             });
  module.def("board_for", [](const std::string& name,
                             std::map<std::string, std::vector<std::string>> texts) {
    const auto values_of = [&](const Parameter& each) { return texts[keyword_of(each.name)]; };
    const BoardSize board = board_for(command_named(name), values_of, Call("", false));
    return std::pair(board.sides(), board.connect);
  });
  module.def("board_builder", [] { return py::bytes(board_builder()); });
  module.def("describe_installation", describe_installation);
}

}  // namespace c4::python
