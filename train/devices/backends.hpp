#pragma once

#include <cstdint>

#include "base/names.hpp"
#include "train/devices/torch_module.hpp"

namespace c4 {

enum class BackendKind : std::uint8_t { automatic, torch, eigen, stacked };
inline constexpr Names<BackendKind, 4> backend_names{{"auto", "torch", "eigen", "stacked"}};

/// Settles `automatic`: `stacked` on a GPU and Eigen on the CPU where they can do the job, and
/// otherwise LibTorch. Throws InputError if the one asked for cannot do the job.
BackendKind choose_backend(BackendKind wanted, const Architecture& architecture, Device device,
                           std::string_view learner = "last-move", const ConfigParts& config = {});

/// Whether the stacked back end knows this learner's rules, and this network.
bool has_kernels(std::string_view learner, const Architecture& architecture,
                 const ConfigParts& config);

/// Loads LibTorch the first time.
const TorchModule& torch_module();

/// For `eigen` or `torch`, which keep each network apart.
Backend open_backend(BackendKind kind);

/// Why a user's module must run on PyTorch, if it must.
std::optional<std::string> objection_of_eigen(const Architecture& architecture,
                                              const ConfigParts& config);

/// Whether a position is little work: the network has no convolutions or the like.
bool is_light(const Architecture& architecture, const ConfigParts& config);

/// The games of a series are played in so many batches, each on a thread of its own if there is
/// one.
int batches_in_a_series(BackendKind kind, const PopulationSettings& settings, int threads);

/// Gives each member its own random weights, unless the config has a model to start from.
void load_first_weights(Population& population, const Architecture& architecture, Rng weights,
                        const ConfigParts& config = {});

/// Members on this back end, with such weights.
std::unique_ptr<Population> make_population(BackendKind kind, const PopulationSettings& settings,
                                            Rng weights, Workers& workers);

}  // namespace c4
