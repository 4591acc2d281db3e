#include "arena/players/effort.hpp"

#include <utility>

#include "base/clocks.hpp"

namespace c4 {
namespace {

class Counted final : public Evaluator {
 public:
  explicit Counted(std::shared_ptr<const Evaluator> network) : network_(std::move(network)) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    effort_on_this_thread().evaluations += boards.size();
    network_->evaluate(boards, results);
  }

 private:
  std::shared_ptr<const Evaluator> network_;
};

}  // namespace

Effort& effort_on_this_thread() {
  thread_local Effort effort;
  return effort;
}

std::shared_ptr<const Evaluator> counted_evaluator(std::shared_ptr<const Evaluator> network) {
  return std::make_shared<Counted>(std::move(network));
}

void MeteredPlayer::choose(std::span<const Board> boards, std::span<Rng> rngs,
                           std::span<Column> moves) const {
  const Effort& counts = effort_on_this_thread() = {};
  const double start = thread_clock();
  player_.choose(boards, rngs, moves);
  const double seconds = thread_clock() - start;
  const std::scoped_lock lock(mutex_);
  effort_.moves += boards.size();
  effort_.expansions += counts.expansions;
  effort_.evaluations += counts.evaluations;
  effort_.seconds += seconds;
}

}  // namespace c4
