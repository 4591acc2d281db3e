#include "nn/torch/script_module.hpp"

#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/runtime/print_handler.h>
#include <torch/csrc/jit/serialization/import.h>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "nn/encoding.hpp"
#include "nn/torch/support.hpp"

namespace c4 {
namespace {

/// TorchScript's messages end in their cause, after a traceback.
std::string cause_in(const std::exception& error) {
  const auto* own = dynamic_cast<const c10::Error*>(&error);
  const std::string_view text =
      trimmed(own != nullptr ? own->what_without_backtrace() : error.what());
  return std::string(text.substr(text.rfind('\n') + 1));
}

/// While it lives, what TorchScript prints on this thread goes to standard error. Python's own
/// scripts, on other threads, print as before.
class OwnPrints {
 public:
  OwnPrints() {
    static const torch::jit::PrintHandler usual = torch::jit::getPrintHandler();
    torch::jit::setPrintHandler(
        [](const std::string& text) { is_on ? fmt::print(stderr, "{}", text) : usual(text); });
    is_on = true;
  }
  ~OwnPrints() { is_on = false; }
  OwnPrints(const OwnPrints&) = delete;
  OwnPrints& operator=(const OwnPrints&) = delete;

 private:
  static inline thread_local bool is_on = false;
};

class ScriptedNetwork final : public Evaluator {
 public:
  explicit ScriptedNetwork(const std::string& file) try
      : module_(torch::jit::load(file, torch::kCPU)) {
    module_.eval();
  } catch (const std::exception&) {
    throw InputError(
        "it is not TorchScript, and c4lab never unpickles what torch.save wrote. Save the network "
        "with torch.jit.script(network).save(FILE)");
  }

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    const std::int64_t count = std::ssize(boards);
    const torch::Tensor planes = torch::empty({count, 2, row_count, column_count}, torch::kFloat);
    encode(boards, Encoding::discs, std::span(planes.data_ptr<float>(), planes.numel()));
    const torch::IValue returned = forward(planes);
    const torch::IValue first =
        returned.isTuple() ? returned.toTupleRef().elements().at(0) : returned;
    if (!first.isTensor() || first.toTensor().sizes() != torch::IntArrayRef{count, column_count}) {
      throw std::runtime_error("an output of another shape");
    }
    const std::vector<float> scores = from_torch(first.toTensor().to(torch::kFloat)).values;
    for (std::size_t i = 0; i < boards.size(); ++i) {
      std::copy_n(&scores[i * column_count], column_count, results[i].scores.begin());
    }
  }

 private:
  [[nodiscard]] torch::IValue forward(const torch::Tensor& planes) const {
    const OwnPrints own;
    const torch::NoGradGuard no_gradients;
    // Optimising on the way would change the rounding between one call and the next.
    const torch::jit::GraphOptimizerEnabledGuard as_saved(false);
    at::set_num_threads(1);
    try {
      return module_.get_method("forward")({planes});
    } catch (const std::exception& error) {
      throw std::runtime_error(cause_in(error));
    }
  }

  torch::jit::Module module_;
};

std::shared_ptr<const Evaluator> load_script(const std::string& file) {
  const OwnPrints own;
  return std::make_shared<ScriptedNetwork>(file);
}

}  // namespace
}  // namespace c4

const c4::ScriptModule* c4lab_script_module() {
  static constexpr c4::ScriptModule module{c4::load_script};
  return &module;
}
