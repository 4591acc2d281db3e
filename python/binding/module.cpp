#include "base/input_error.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {

py::dict to_python(const Tensors& tensors) {
  py::dict arrays;
  for (const auto& [name, tensor] : tensors) {
    arrays[py::str(name)] = Floats(tensor.shape, tensor.values.data());
  }
  return arrays;
}

Tensors to_tensors(const py::handle& arrays) {
  Tensors tensors;
  for (const auto& [name, array] : arrays.cast<std::map<std::string, Floats>>()) {
    tensors[name] = {.shape = {array.shape(), array.shape() + array.ndim()},
                     .values = {array.data(), array.data() + array.size()}};
  }
  return tensors;
}

}  // namespace c4::python

// NOLINTNEXTLINE: the macro's own code
PYBIND11_MODULE(_core, module) {
  using namespace c4::python;
  share_exception<c4::InputError>(module, "InputError", PyExc_ValueError);
  if (c4::is_standard_board) {
    const py::object error = module.attr("InputError");
    error.attr("__module__") = "c4lab";
    error.doc() = "A fault in what c4lab was given. The message names the cause.";
  }
  module.attr("board") = py::make_tuple(c4::own_board.sides(), c4::line_length);
  module.attr("version") = C4LAB_VERSION;
  module.attr("board_shape") = py::make_tuple(2, c4::row_count, c4::column_count);

  py::class_<c4::Context> context(module, "Context");
  bind_calls(module);
  bind_environment(module);
  bind_functions(module, context);
  bind_models(module, context);
  bind_networks(module, context);
  bind_players(module);
  bind_trainers(module, context);
}
