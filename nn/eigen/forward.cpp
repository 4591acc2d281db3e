#include "nn/eigen/forward.hpp"

#include <algorithm>
#include <utility>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/distinct_boards.hpp"
#include "nn/flush_denormals.hpp"

namespace c4 {
namespace eigen {
namespace {

class FrozenNetwork final : public Evaluator {
 public:
  FrozenNetwork(Program program, const Tensors& weights)
      : weights_(std::make_shared<Layout>(std::move(program)), weights),
        schedule_(weights_.layout(), weights_.program().playing, /*learns=*/false) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    eigen::evaluate(schedule_, weights_, boards, results);
  }

 private:
  Weights weights_;
  Schedule schedule_;
};

}  // namespace

void evaluate(const Schedule& schedule, const Weights& weights, std::span<const Board> boards,
              std::span<Evaluation> results) {
  static_assert(std::cmp_less_equal(Schedule::most, DistinctBoards::most));
  const FlushDenormals flush;
  const Route& route = *schedule.route;
  // The searches that use a value repeat little.
  const bool merges = !route.value && boards.size() > 1;
  thread_local struct {
    DistinctBoards distinct;
    Pass pass;
  } storage;
  auto& [distinct, pass] = storage;
  for (std::size_t start = 0; start < boards.size(); start += schedule.chunk) {
    const auto part = boards.subspan(start, std::min(schedule.chunk, boards.size() - start));
    pass.begin(schedule, weights, merges ? distinct.of(part) : part);
    for (const Step& step : route.steps) {
      step.operation->forward(step, pass);
    }
    const float* const scores = route.policy ? pass.output(*route.policy).data() : nullptr;
    const float* const values = route.value ? pass.output(*route.value).data() : nullptr;
    for (Index i = 0; i < std::ssize(part); ++i) {
      Evaluation& result = results[start + i] = {.value = values != nullptr ? values[i] : 0};
      if (scores != nullptr) {
        const Index place = merges ? distinct.place_of(i) : i;
        std::copy_n(scores + (place * column_count), column_count, result.scores.begin());
      }
    }
  }
}

}  // namespace eigen

std::unique_ptr<Evaluator> make_eigen_evaluator(const Architecture& architecture,
                                                const Tensors& weights) {
  return std::make_unique<eigen::FrozenNetwork>(eigen::program_of(architecture), weights);
}

}  // namespace c4
