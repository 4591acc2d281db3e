#include <algorithm>
#include <utility>

#include "nn/eigen/adam.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/eigen/backward.hpp"
#include "nn/eigen/forward.hpp"
#include "nn/flush_denormals.hpp"

namespace c4 {
namespace eigen {
namespace {

/// A population's members take turns with their thread's gradient, which so stays in the cache.
std::unique_ptr<Gradient>& spare_gradient() {
  thread_local std::unique_ptr<Gradient> spare;
  return spare;
}

class Network final : public TrainableNetwork {
 public:
  Network(Program program, const Tensors& weights, Precision precision)
      : weights_(std::make_shared<Layout>(std::move(program)), weights, precision),
        playing_(weights_.layout(), weights_.program().playing, /*learns=*/false),
        learning_(weights_.layout(), weights_.program().learning, /*learns=*/true),
        first_(Eigen::VectorXf::Zero(weights_.layout().learned_size())),
        second_(first_) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    eigen::evaluate(playing_, weights_, boards, results);
  }

  double backward(const Lesson& lesson, Workers& workers) override {
    if (!gradient_) {
      gradient_ = spare_gradient() ? std::move(spare_gradient()) : std::make_unique<Gradient>();
    }
    return gradient_->compute(learning_, weights_, lesson, Rng(steps_), workers);
  }

  [[nodiscard]] Tensors gradients() const override {
    return without_buffers(weights_.layout().tensors(gradient_->whole()));
  }

  void update(const AdamSettings& adam, Workers& all) override {
    // After one thread's work on a small network, moving it to others costs more than it saves.
    Workers alone = all.alone();
    Workers& workers = gradient_->is_one_shard() && first_.size() < 16 * slice_size ? alone : all;
    const AdamStep step(adam, ++steps_);
    const Index tables_start = weights_.layout().tables_start();
    const auto slices_in = [](Index size) { return (size + slice_size - 1) / slice_size; };
    const Index before_tables = slices_in(tables_start);
    workers.for_each(before_tables + slices_in(first_.size() - tables_start), [&](Index i) {
      const FlushDenormals flush;
      const bool is_table = i >= before_tables;
      const Index start =
          is_table ? tables_start + ((i - before_tables) * slice_size) : i * slice_size;
      const Index size = std::min(slice_size, (is_table ? first_.size() : tables_start) - start);
      step.apply({.weight = &weights_.numbers()[start],
                  .gradient = gradient_->sum(start, size),
                  .first = &first_[start],
                  .second = &second_[start],
                  .size = size,
                  .boost = is_table ? static_cast<float>(adam.table_boost) : 1});
    });
    spare_gradient() = std::move(gradient_);
    workers.for_each(weights_.begin_to_prepare(), [&](std::size_t i) { weights_.prepare(i); });
  }

  [[nodiscard]] NetworkState save() const override {
    return {.weights = weights_.tensors(),
            .optimiser = {.steps = steps_,
                          .first_moments = weights_.layout().tensors(first_),
                          .second_moments = weights_.layout().tensors(second_)}};
  }

  [[nodiscard]] Tensors weights() const override { return weights_.tensors(); }

  void load(const NetworkState& state) override {
    weights_.load(state.weights);
    steps_ = state.optimiser.steps;
    first_.setZero();
    second_.setZero();
    if (steps_ > 0) {
      weights_.layout().read(state.optimiser.first_moments, first_);
      weights_.layout().read(state.optimiser.second_moments, second_);
    }
  }

 private:
  static constexpr Index slice_size = 4096;

  Weights weights_;
  Schedule playing_, learning_;
  Eigen::VectorXf first_, second_;
  std::int64_t steps_ = 0;
  std::unique_ptr<Gradient> gradient_;  // from backward() until update()
};

}  // namespace
}  // namespace eigen

std::unique_ptr<TrainableNetwork> make_eigen_network(const Architecture& architecture,
                                                     const Tensors& weights, Precision precision) {
  return make_eigen_network(eigen::program_of(architecture), weights, precision);
}

std::unique_ptr<TrainableNetwork> make_eigen_network(eigen::Program program, const Tensors& weights,
                                                     Precision precision) {
  return std::make_unique<eigen::Network>(std::move(program), weights, precision);
}

}  // namespace c4
