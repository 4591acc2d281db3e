// Graphs on ONNX Runtime, which runs operators and never a file's own code.

#include <onnxruntime_cxx_api.h>

#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "nn/onnx/parts.hpp"

namespace c4 {
namespace {

constexpr std::size_t floats_in_a_board = 2 * cell_count;

/// On the thread that calls it, so that its sums have one order.
Ort::Session open_session(const onnx::ModelProto& file) {
  static const auto* const runtime = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "c4lab");
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  const std::string bytes = file.SerializeAsString();
  return {*runtime, bytes.data(), bytes.size(), options};
}

std::vector<Ort::Value> run_session(Ort::Session& session, std::span<float> planes,
                                    std::span<const char* const> outputs) {
  const std::array<std::int64_t, 4> shape{
      static_cast<std::int64_t>(planes.size() / floats_in_a_board), 2, row_count, column_count};
  const Ort::Value boards =
      Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                               planes.data(), planes.size(), shape.data(), shape.size());
  const std::string input = session.GetInputNames().at(0);
  const char* const input_name = input.c_str();
  return session.Run({}, &input_name, &boards, 1, outputs.data(), outputs.size());
}

template <class Work>
auto with_runtime(Work work) {
  try {
    return work();
  } catch (const Ort::Exception& error) {
    const std::string_view cause = error.what();
    throw InputError("ONNX Runtime cannot run the network: {}", cause.substr(0, cause.find('\n')));
  }
}

class GraphEvaluator final : public Evaluator {
 public:
  GraphEvaluator(const onnx::ModelProto& file, Heads heads)
      : session_(open_session(file)), heads_(heads), batch_(takes_batches(file.graph()) ? 256 : 1) {
    if (heads.policy) {
      outputs_.push_back("scores");
    }
    if (heads.value) {
      outputs_.push_back("value");
    }
  }

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    for (std::size_t start = 0; start < boards.size(); start += batch_) {
      const std::size_t count = std::min(batch_, boards.size() - start);
      with_runtime(
          [&] { evaluate_batch(boards.subspan(start, count), results.subspan(start, count)); });
    }
  }

 private:
  static const float* floats_of(const Ort::Value& output, std::size_t count) {
    const auto found = output.GetTensorTypeAndShapeInfo();
    if (found.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
        found.GetElementCount() != count) {
      throw InputError("the network's output does not have a row for each board");
    }
    return output.GetTensorData<float>();
  }

  void evaluate_batch(std::span<const Board> boards, std::span<Evaluation> results) const {
    std::vector<float> planes;
    planes.reserve(boards.size() * floats_in_a_board);
    for (const Board& board : boards) {
      for (int input = 0; std::cmp_less(input, floats_in_a_board); ++input) {
        planes.push_back(
            (plane_cells(board, input / cell_count) & numbered_cell(input % cell_count)) != 0 ? 1
                                                                                              : 0);
      }
    }
    const std::vector<Ort::Value> outputs = run_session(session_, planes, outputs_);
    const float* scores =
        heads_.policy ? floats_of(outputs.front(), boards.size() * column_count) : nullptr;
    const float* values = heads_.value ? floats_of(outputs.back(), boards.size()) : nullptr;
    for (std::size_t i = 0; i < boards.size(); ++i) {
      results[i] = {.value = values != nullptr ? values[i] : 0};
      if (scores != nullptr) {
        std::copy_n(scores + (i * column_count), column_count, results[i].scores.begin());
      }
    }
  }

  mutable Ort::Session session_;  // several threads may run it at once
  Heads heads_;
  std::size_t batch_;
  std::vector<const char*> outputs_;
};

}  // namespace

std::unique_ptr<Evaluator> make_onnx_evaluator(const Model& model) {
  const onnx::ModelProto file = as_onnx(model);
  if (file.graph().input().empty() ||
      file.graph().input(0).type().tensor_type().shape().dim().empty()) {
    throw InputError("the file is damaged: its graph takes no boards");
  }
  return with_runtime(
      [&] { return std::make_unique<GraphEvaluator>(file, model.architecture.heads()); });
}

std::vector<std::vector<std::int64_t>> output_shapes(const onnx::ModelProto& file,
                                                     std::int64_t boards) {
  return with_runtime([&] {
    Ort::Session session = open_session(file);
    std::vector<float> planes(boards * floats_in_a_board);
    const std::vector names =
        mapped(file.graph().output(), [](const auto& output) { return output.name().c_str(); });
    return mapped(run_session(session, planes, names), [](const Ort::Value& output) {
      return output.GetTensorTypeAndShapeInfo().GetShape();
    });
  });
}

}  // namespace c4
