// A graph runs in the page's own ONNX Runtime, by way of graphs.js and web/play/graphs.ts.

#include "nn/model_file.hpp"

/// From one board's planes to its scores and its value.
extern "C" void c4_run_graph(const char* base64, const float* planes, float* outputs,
                             bool has_scores, bool has_value);

namespace c4 {
namespace {

class PageGraph final : public Evaluator {
 public:
  explicit PageGraph(const GraphNetwork& graph) : graph_(graph) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      std::array<float, input_count(Encoding::plain)> planes{};
      std::array<float, column_count + 1> outputs{};
      encode(boards.subspan(i, 1), Encoding::plain, planes);
      c4_run_graph(graph_.onnx.c_str(), planes.data(), outputs.data(), graph_.heads.policy,
                   graph_.heads.value);
      std::copy_n(outputs.begin(), column_count, results[i].scores.begin());
      results[i].value = outputs.back();
    }
  }

 private:
  const GraphNetwork& graph_;  // the page keeps its models for good
};

}  // namespace

/// The page's graphs have their weights inside.
std::unique_ptr<Evaluator> make_graph_evaluator(const Model& model) {
  return std::make_unique<PageGraph>(*model.architecture.graph);
}

}  // namespace c4
