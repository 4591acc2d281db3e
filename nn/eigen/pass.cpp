#include "nn/eigen/pass.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace c4::eigen {
namespace {

/// The last step that reads each step's output. A head's is past the end.
std::vector<int> last_readers(const Route& route) {
  const int count = static_cast<int>(route.steps.size());
  std::vector<int> last(count);
  for (int i = 0; i < count; ++i) {
    last[i] = i;
    for (const Source input : route.steps[i].inputs) {
      if (!input.is_array) {
        last[input.index] = i;
      }
    }
  }
  for (const std::optional<int> head : {route.policy, route.value, route.before_tanh}) {
    if (head) {
      last[*head] = count;
    }
  }
  return last;
}

/// Gives each step a buffer from its own turn to its last reader's, and appends their widths. Read
/// backwards, that is also how long its error lives.
std::vector<int> share_buffers(const Route& route, const std::vector<int>& last,
                               std::vector<int>& widths) {
  std::vector<int> buffers;
  std::vector<std::pair<int, int>> tenants;  // a buffer, and the last step that needs it
  for (int i = 0; i < std::ssize(last); ++i) {
    auto free = std::ranges::find_if(tenants, [&](auto tenant) { return tenant.second < i; });
    if (free == tenants.end()) {
      free = tenants.emplace(free, widths.size(), 0);
      widths.push_back(0);
    }
    free->second = last[i];
    widths[free->first] = std::max(widths[free->first], route.steps[i].width);
    buffers.push_back(free->first);
  }
  return buffers;
}

}  // namespace

Schedule::Schedule(const Layout& layout, const Route& own, bool learns) : route(&own) {
  const std::vector<int> last = last_readers(own);
  const int count = static_cast<int>(last.size());
  output_buffers = share_buffers(own, learns ? std::vector(count, count) : last, widths);
  error_buffers = learns ? share_buffers(own, last, widths) : std::vector(count, -1);
  for (int i = 0; i < count; ++i) {
    const auto leads = [&](Source input) {
      return input.is_array ? layout.program().arrays[input.index].is_learned()
                            : error_buffers[input.index] >= 0;
    };
    const Step& step = own.steps[i];
    if (step.operation->backward == nullptr || std::ranges::none_of(step.inputs, leads)) {
      error_buffers[i] = -1;
    }
  }
  // A chunk stays in the second-level cache, unless reading the weights for each would cost more.
  const Index room = std::clamp<Index>(layout.tables_start(), learns ? 200'000 : 80'000, 1'000'000);
  chunk = std::clamp<Index>(room / std::reduce(widths.begin(), widths.end(), Index{0}), 1, most);
}

void Pass::begin(const Schedule& schedule, const Weights& weights, std::span<const Board> boards) {
  schedule_ = &schedule;
  weights_ = &weights;
  boards_ = boards;
  lesson_ = nullptr;
  buffers_.resize(std::max(buffers_.size(), schedule.widths.size()));
  starts_.resize(buffers_.size());
  for (std::size_t i = 0; i < schedule.widths.size(); ++i) {
    starts_[i] = buffers_[i].reshape(schedule.widths[i], count()).data();
  }
}

void Pass::learn_into(Shard& shard, const LessonState& lesson, std::size_t start) {
  shard_ = &shard;
  lesson_ = &lesson;
  start_ = start;
  is_begun_.assign(schedule_->error_buffers.size(), 0);
}

Input Pass::input(Source source) const {
  if (source.is_array) {
    const auto array = weights_->array(source);
    return {array.data(), array.size(), count(), Eigen::OuterStride(0)};
  }
  const Batch own = output(source);
  return {own.data(), own.rows(), count(), Eigen::OuterStride(own.rows())};
}

Pass::Error Pass::error_of(Source source) {
  if (!source.is_array) {
    return {error(step(source.index)), std::exchange(is_begun_[source.index], 1) != 0};
  }
  const auto array = weights_->array(source);
  return {{&shard_->gradient[weights_->layout().start(source.index)], array.rows(), array.cols()},
          std::exchange(shard_->is_begun[source.index], 1) != 0};
}

InputError Pass::summed_error_of(Source source) {
  auto [numbers, adds] = error_of(source);
  if (!adds) {
    numbers.setZero();
  }
  const Input like = input(source);
  return {numbers.data(), like.rows(), like.cols(), Eigen::OuterStride(like.outerStride())};
}

}  // namespace c4::eigen
