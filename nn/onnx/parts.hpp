#pragma once

#include <string>
#include <vector>

#include <onnx.pb.h>

#include "nn/model_file.hpp"

/// What the files of the module ask of each other. See module.hpp.
namespace c4 {

/// Whole, with its weights.
onnx::ModelProto as_onnx(const Model& model);

/// In the metadata of a file that c4lab has exported.
inline constexpr const char* board_key = "c4lab.board";
std::optional<BoardSize> board_of_graph(const onnx::ModelProto& file);

Architecture decode_onnx(const std::string& bytes, const Tensors& weights, const fs::path& folder);

/// Turns the inputs that are named after these weights into constants.
void fill_in(onnx::GraphProto& graph, const Tensors& weights);

std::unique_ptr<Evaluator> make_onnx_evaluator(const Model& model);

/// The shape of each output for so many empty boards. Throws InputError if it does not run.
std::vector<std::vector<std::int64_t>> output_shapes(const onnx::ModelProto& file,
                                                     std::int64_t boards);

/// Whether its first input has a batch of any size, and not of one board.
inline bool takes_batches(const onnx::GraphProto& graph) {
  return !graph.input(0).type().tensor_type().shape().dim(0).has_dim_value();
}

std::string write_kaggle_agent(const Model& model, int expansions);

}  // namespace c4
