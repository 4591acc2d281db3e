#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "engine/evaluator.hpp"
#include "nn/architecture.hpp"
#include "nn/safetensors.hpp"

namespace c4 {

/// Version 2 adds users' networks. All others are still written as version 1, which any c4lab
/// reads.
inline constexpr int model_format_version = 2;

/// Where a model came from. It has no time or machine in it, so equal runs give equal files.
struct Origin {
  std::string program;
  std::string run;
  std::string arm;
  std::string trainer;
  std::string learner;
  std::string backend;
  std::uint64_t seed = 0;
  std::uint64_t games = 0;       ///< played by the whole arm up to these weights
  std::uint64_t generation = 0;  ///< that it won, or 0

  bool operator==(const Origin&) const = default;
};

struct Model {
  Architecture architecture;
  Tensors weights;
  Origin origin;

  bool operator==(const Model&) const = default;
};

/// On the Eigen back end, or for a graph on ONNX Runtime. Throws InputError if that cannot run it.
std::unique_ptr<Evaluator> make_evaluator(const Model& model);
std::unique_ptr<Evaluator> make_graph_evaluator(const Model& model);

Safetensors model_contents(const Model& model);

/// By which a saved search knows its model. It is the checksum in the oldest format that can hold
/// the model, so it stays the same when the format moves on.
std::string fingerprint_of(const Model& model);

/// The bytes of its file, with a checksum that load_model() checks.
std::string encode_model(const Model& model);

// The readers throw InputError with the cause. A model that they return is safe to run.
Model decode_model(std::string_view bytes);
Model load_model(const fs::path& path);

BoardSize board_of_model(const std::map<std::string, std::string>& metadata);

/// By its first bytes alone.
bool looks_like_safetensors(const fs::path& path);

/// A network that another program has saved as ONNX, or that c4lab has exported so.
Model load_onnx_model(const fs::path& path);

/// Of a model or of an ONNX file, for whichever board. Empty if it does not say.
std::optional<BoardSize> board_of_file(const fs::path& path);

void save_model(const Model& model, const fs::path& path);

}  // namespace c4
