#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "nn/eigen/adam.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/eigen/layers.hpp"
#include "nn/flush_denormals.hpp"

namespace c4 {
namespace eigen {
namespace {

class Network final : public TrainableNetwork {
 public:
  Network(Architecture architecture, const Tensors& weights)
      : architecture_(std::move(architecture)),
        gradients_(to_arrays(architecture_, zero_tensors(architecture_))) {
    load({.weights = weights});
  }

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    eigen::evaluate(architecture_, weights_, boards, results);
  }

  /// The lesson is cut into shards by its size alone, so any number of threads gives the same sums.
  double backward(const Lesson& lesson, Workers& workers) override {
    const std::size_t count = lesson.boards.size();
    // A power of two, so that the usual numbers of threads finish together.
    const std::size_t shards =
        std::bit_floor(std::clamp<std::size_t>(count / least_per_shard, 1, most_shards()));
    thread_local Scratch callers_scratch;
    Scratch& scratch = callers_scratch;
    scratch.gradients.resize(std::max(scratch.gradients.size(), shards));
    const std::optional<Patterns>& patterns = architecture_.layers[0].patterns;
    Batch table_errors = scratch.table_errors.reshape(
        patterns ? architecture_.layers[0].outputs : 0, std::ssize(lesson.boards));
    std::vector<double> losses(shards);
    workers.for_each(shards, [&](std::size_t shard) {
      const FlushDenormals flush;
      Arrays& sums = shard == 0 ? gradients_ : scratch.gradients[shard];
      clear(sums);
      const std::size_t end = count * (shard + 1) / shards;
      const std::size_t chunk = chunk_size(architecture_);
      for (std::size_t start = count * shard / shards; start < end; start += chunk) {
        losses[shard] += add_gradients(architecture_, weights_, lesson, start,
                                       std::min(chunk, end - start), sums, table_errors);
      }
    });
    add(std::span(scratch.gradients).subspan(1, shards - 1), workers);
    if (patterns) {
      set_table_gradient(*patterns, lesson.boards, table_errors, gradients_[0].weight, workers);
    }
    return std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(count);
  }

  [[nodiscard]] Tensors gradients() const override { return to_tensors(architecture_, gradients_); }

  void update(const AdamSettings& adam, Workers& workers) override {
    std::vector<AdamStep::Slice> slices;
    const auto cut = [&](auto& weight, auto& gradient, auto& first, auto& second, double boost) {
      for (Eigen::Index at = 0; at < weight.size(); at += weights_per_task) {
        slices.push_back({weight.data() + at, gradient.data() + at, first.data() + at,
                          second.data() + at, std::min(weights_per_task, weight.size() - at),
                          static_cast<float>(boost)});
      }
    };
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      cut(weights_[i].weight, gradients_[i].weight, first_[i].weight, second_[i].weight,
          architecture_.layers[i].patterns ? adam.table_boost : 1);
      cut(weights_[i].bias, gradients_[i].bias, first_[i].bias, second_[i].bias, 1);
    }
    const AdamStep step(adam, ++steps_);
    workers.for_each(slices.size(), [&](std::size_t i) {
      const FlushDenormals flush;
      step.apply(slices[i]);
    });
    prepare(architecture_, weights_);
  }

  [[nodiscard]] NetworkState save() const override {
    return {.weights = to_tensors(architecture_, weights_),
            .optimiser = {.steps = steps_,
                          .first_moments = to_tensors(architecture_, first_),
                          .second_moments = to_tensors(architecture_, second_)}};
  }

  void load(const NetworkState& state) override {
    const OptimiserState& optimiser = state.optimiser;
    weights_ = to_arrays(architecture_, state.weights);
    prepare(architecture_, weights_);
    steps_ = optimiser.steps;
    if (steps_ == 0) {
      first_ = second_ = to_arrays(architecture_, zero_tensors(architecture_));
    } else {
      first_ = to_arrays(architecture_, optimiser.first_moments);
      second_ = to_arrays(architecture_, optimiser.second_moments);
    }
  }

 private:
  static constexpr std::size_t least_per_shard = 160;

  static constexpr Eigen::Index weights_per_task = 8192;

  struct Scratch {
    std::vector<Arrays> gradients;
    Buffer table_errors;
  };

  /// Fewer for a large network, since each holds a gradient of all but the tables.
  [[nodiscard]] std::size_t most_shards() const {
    const Layer& first = architecture_.layers[0];
    const std::int64_t size =
        architecture_.parameter_count() - (first.patterns ? first.weight_count() : 0);
    return std::clamp<std::int64_t>(4'000'000 / std::max<std::int64_t>(1, size), 1, 16);
  }

  void clear(Arrays& sums) const {
    sums.resize(weights_.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i].bias.setZero(weights_[i].bias.size());
      if (!architecture_.layers[i].patterns) {
        sums[i].weight.setZero(weights_[i].weight.rows(), weights_[i].weight.cols());
      }
    }
  }

  /// Threads take stretches of the gradient, and add the shards to each in order.
  void add(std::span<const Arrays> shards, Workers& workers) {
    std::vector<std::pair<std::size_t, Eigen::Index>> stretches;
    for (std::size_t i = 0; i < gradients_.size() && !shards.empty(); ++i) {
      for (const Arrays& sums : shards) {
        gradients_[i].bias += sums[i].bias;
      }
      const Eigen::Index size = architecture_.layers[i].patterns ? 0 : weights_[i].weight.size();
      for (Eigen::Index at = 0; at < size; at += weights_per_task) {
        stretches.emplace_back(i, at);
      }
    }
    workers.for_each(stretches.size(), [&](std::size_t task) {
      const auto [layer, at] = stretches[task];
      const Eigen::Index size = std::min(weights_per_task, weights_[layer].weight.size() - at);
      for (const Arrays& sums : shards) {
        Eigen::ArrayXf::Map(gradients_[layer].weight.data() + at, size) +=
            Eigen::ArrayXf::Map(sums[layer].weight.data() + at, size);
      }
    });
  }

  Architecture architecture_;
  Arrays weights_, gradients_, first_, second_;
  std::int64_t steps_ = 0;
};

}  // namespace
}  // namespace eigen

bool eigen_can_train(const Architecture& architecture) {
  const int trunk = architecture.trunk_size();
  for (int i = 0; i < std::ssize(architecture.layers); ++i) {
    const Layer& layer = architecture.layers[i];
    const Activation of_head = i == architecture.value ? Activation::tanh : Activation::none;
    if ((layer.skip && i >= trunk) || layer.source.value_or(-1) != std::min(i, trunk) - 1 ||
        layer.activation != (i < trunk ? Activation::relu : of_head)) {
      return false;
    }
  }
  return trunk > 0;
}

std::unique_ptr<TrainableNetwork> make_eigen_network(const Architecture& architecture,
                                                     const Tensors& weights) {
  return std::make_unique<eigen::Network>(architecture, weights);
}

}  // namespace c4
