#include "nn/eigen/backward.hpp"

#include <bit>
#include <numeric>

#include "nn/eigen/pattern_layer.hpp"
#include "nn/eigen/registers.hpp"
#include "nn/flush_denormals.hpp"
#include "nn/loss.hpp"

namespace c4::eigen {
namespace {

// Each `_errors` function gives a head the errors for the lesson's positions from `start`, and
// returns the sum of their losses.

double policy_errors(const Lesson& lesson, std::size_t start, Source head, Pass& pass) {
  const float share = 1 / static_cast<float>(lesson.boards.size());
  const Batch scores = pass.output(head);
  thread_local Buffer buffer;
  Batch errors = buffer.reshape(column_count, scores.cols());
  double loss = 0;
  for (Index i = 0; i < scores.cols(); ++i) {
    ColumnScores own{};
    std::copy_n(scores.col(i).data(), column_count, own.begin());
    const PositionLoss position = scores_loss(lesson, start + i, own);
    loss += position.loss;
    const ColumnLanes error = position.gradient * share;
    std::memcpy(errors.col(i).data(), &error, sizeof error);  // the spare lane is overwritten next
  }
  if (pass.wants_error(head)) {
    Batch(pass.summed_error_of(head).data(), column_count, errors.cols()) += errors;
  }
  return loss;
}

double value_errors(const Lesson& lesson, std::size_t start, const Route& route, Pass& pass) {
  const Source head{.index = route.before_tanh.value_or(route.value.value())};
  const auto values = Eigen::ArrayXf::Map(pass.output(route.value.value()).data(), pass.count());
  const auto targets = Eigen::ArrayXf::Map(&lesson.values[start], values.size());
  const float share = 1 / static_cast<float>(lesson.boards.size());
  if (pass.wants_error(head)) {
    Eigen::ArrayXf::Map(pass.summed_error_of(head).data(), values.size()) +=
        (values - targets) * share;
  }
  return -(((1 + targets) * (((1 + values) / 2).abs() + least_chance).log()) +
           ((1 - targets) * (((1 - values) / 2).abs() + least_chance).log()))
              .sum() /
         2;
}

double head_errors(const Lesson& lesson, std::size_t start, const Route& route, Pass& pass) {
  return (route.policy ? policy_errors(lesson, start, {.index = *route.policy}, pass) : 0) +
         (lesson.values.empty() ? 0 : value_errors(lesson, start, route, pass));
}

void undo_relu(const Step& step, const Pass& pass) {
  float* const errors = pass.error(step).data();
  const float* const outputs = pass.output(step).data();
  for (Index i = 0, size = step.width * pass.count(); i < size; i += lanes) {
    // The compiler would turn a choice into a masked store, which some processors take long over.
    const Register slope =
        simd::IfThenElseZero(load(outputs + i) > simd::Zero(floats), simd::Set(floats, 1));
    simd::StoreU(slope * load(errors + i), floats, errors + i);
  }
}

/// A power of two, so that the usual numbers of threads finish together. A large network has fewer,
/// since each holds a gradient.
std::size_t shards_for(std::size_t positions, Index size) {
  constexpr std::size_t least_per_shard = 160;
  const std::size_t most = std::clamp<Index>(4'000'000 / std::max<Index>(1, size), 1, 16);
  return std::bit_floor(std::clamp<std::size_t>(positions / least_per_shard, 1, most));
}

void zero_the_rest(Shard& shard, const Layout& layout) {
  for (int i = 0; i < std::ssize(shard.is_begun); ++i) {
    if (shard.is_begun[i] == 0 && layout.start(i) < layout.tables_start()) {
      shard.gradient.segment(layout.start(i), layout.program().arrays[i].size()).setZero();
    }
  }
}

}  // namespace

double Gradient::compute_above_tables(const Schedule& schedule, const Weights& weights,
                                      const Lesson& lesson, Workers& workers) {
  const Layout& layout = weights.layout();
  const Route& route = *schedule.route;
  const std::size_t count = lesson.boards.size();
  tables_start_ = layout.tables_start();
  shard_count_ = shards_for(count, tables_start_);
  shards_.resize(std::max(shards_.size(), shard_count_));
  const Index table_width = layout.program().patterns ? route.steps.front().width : 0;
  table_errors_ = room_for_table_errors_.reshape(table_width, std::ssize(lesson.boards)).data();

  const std::size_t per_shard = ((count - 1) / (shard_count_ * schedule.chunk)) + 1;
  const std::size_t chunks = per_shard * shard_count_;
  std::vector<double> losses(shard_count_);
  workers.for_each(shard_count_, [&](std::size_t number) {
    const FlushDenormals flush;
    Shard& shard = shards_[number];
    if (shard.gradient.size() != tables_start_) {
      shard.gradient.setZero(tables_start_);
    }
    shard.is_begun.assign(layout.program().arrays.size(), 0);
    thread_local Pass pass;
    for (std::size_t chunk = number * per_shard; chunk < (number + 1) * per_shard; ++chunk) {
      const std::size_t start = count * chunk / chunks;
      const std::size_t end = count * (chunk + 1) / chunks;
      if (start == end) {
        continue;
      }
      pass.begin(schedule, weights, std::span(lesson.boards).subspan(start, end - start));
      pass.learn_into(shard, table_errors_ + (start * table_width));
      for (const Step& step : route.steps) {
        step.operation->forward(step, pass);
      }
      losses[number] += head_errors(lesson, start, route, pass);
      for (int i = static_cast<int>(route.steps.size()) - 1; i >= 0; --i) {
        if (const Step& step = route.steps[i]; pass.has_error(i)) {
          if (step.has_relu) {
            undo_relu(step, pass);
          }
          step.operation->backward(step, pass);
        }
      }
    }
    zero_the_rest(shard, layout);
  });
  return std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(count);
}

double Gradient::compute(const Schedule& schedule, const Weights& weights, const Lesson& lesson,
                         Workers& workers) {
  const double loss = compute_above_tables(schedule, weights, lesson, workers);
  tables_.resize(weights.layout().learned_size() - tables_start_);
  if (const std::optional<Patterns>& patterns = weights.program().patterns) {
    const Index width = schedule.route->steps.front().width;
    set_table_gradient(*patterns, lesson.boards, {table_errors_, width, std::ssize(lesson.boards)},
                       {tables_.data(), width / 2, patterns->row_total()}, workers);
  }
  return loss;
}

const float* Gradient::sum(Index start, Index size) {
  if (start >= tables_start_) {
    return &tables_[start - tables_start_];
  }
  for (std::size_t i = 1; i < shard_count_; ++i) {
    shards_[0].gradient.segment(start, size) += shards_[i].gradient.segment(start, size);
  }
  return &shards_[0].gradient[start];
}

Eigen::VectorXf Gradient::whole() const {
  Eigen::VectorXf all(tables_start_ + tables_.size());
  all << shards_[0].gradient, tables_;
  for (std::size_t i = 1; i < shard_count_; ++i) {
    all.head(tables_start_) += shards_[i].gradient;
  }
  return all;
}

}  // namespace c4::eigen
