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
    std::memcpy(errors.col(i).data(), &error, sizeof error);  // spare lanes are overwritten next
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
    auto errors = Eigen::ArrayXf::Map(pass.summed_error_of(head).data(), values.size());
    if (route.before_tanh) {
      errors += (values - targets) * share;
    } else {
      const auto bounded = values.max(-1).min(1);
      errors += (bounded - targets) * share / (1 - bounded.square()).max(least_chance);
    }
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

void undo_relu(const Step& step, Pass& pass) {
  float* const errors = pass.error(step).data();
  const float* const outputs = pass.output(step).data();
  for (Index i = 0, size = step.width * pass.count(); i < size; i += lanes) {
    // The compiler would turn a choice into a masked store, which some processors take long over.
    const Register slope =
        simd::IfThenElseZero(load(outputs + i) > simd::Zero(floats), simd::Set(floats, 1));
    simd::StoreU(slope * load(errors + i), floats, errors + i);
  }
}

/// One thing that each chunk of a lesson does.
struct Action {
  enum class Kind : std::uint8_t { forward, loss, undo_relu, backward } kind;
  int step = 0;

  [[nodiscard]] Way way() const { return kind == Kind::forward ? Way::forward : Way::backward; }

  [[nodiscard]] const Pooling* pooling(const Route& route) const {
    return kind == Kind::forward || kind == Kind::backward ? route.steps[step].operation->pooling
                                                           : nullptr;
  }

  /// Returns the loss, if it is the one to find that.
  double take(const Route& route, const Lesson& lesson, std::size_t start, Pass& pass) const {
    const Step& own = route.steps[step];
    if (kind == Kind::loss) {
      return head_errors(lesson, start, route, pass);
    }
    if (kind == Kind::forward) {
      own.operation->forward(own, pass);
    } else if (pass.has_error(step)) {
      (kind == Kind::undo_relu ? undo_relu : own.operation->backward)(own, pass);
    }
    return 0;
  }
};

std::vector<Action> actions_of(const Route& route) {
  const int count = static_cast<int>(route.steps.size());
  std::vector<Action> actions;
  actions.reserve((3 * route.steps.size()) + 1);
  for (int i = 0; i < count; ++i) {
    actions.push_back({Action::Kind::forward, i});
  }
  actions.push_back({Action::Kind::loss});
  for (int i = count - 1; i >= 0; --i) {
    if (route.steps[i].has_relu) {
      actions.push_back({Action::Kind::undo_relu, i});
    }
    actions.push_back({Action::Kind::backward, i});
  }
  return actions;
}

/// A power of two, so that the usual numbers of threads finish together. A large network has fewer,
/// since each holds a gradient.
std::size_t shards_for(std::size_t positions, Index size, std::size_t chunk) {
  const std::size_t least_per_shard = chunk + (chunk / 4);
  const std::size_t most = std::clamp<Index>(4'000'000 / std::max<Index>(1, size), 1, 16);
  return std::bit_floor(std::clamp<std::size_t>(positions / least_per_shard, 1, most));
}

/// Adds a stretch of every `gap`th shard to the first's, in pairs and then pairs of pairs. So the
/// sum is the same whether or not neighbours were added before.
void add_in_pairs(std::span<Shard> shards, std::size_t gap, Index start, Index size) {
  for (; gap < shards.size(); gap *= 2) {
    for (std::size_t i = 0; i < shards.size(); i += 2 * gap) {
      shards[i].gradient.segment(start, size) += shards[i + gap].gradient.segment(start, size);
    }
  }
}

/// Adds up one thread's shards, so that only their sum must travel to another core.
void finish_shards(std::span<Shard> shards, const Layout& layout) {
  for (Shard& shard : shards) {
    for (int i = 0; i < std::ssize(shard.is_begun); ++i) {
      if (shard.is_begun[i] == 0 && layout.start(i) < layout.tables_start()) {
        shard.gradient.segment(layout.start(i), layout.program().arrays[i].size()).setZero();
      }
    }
  }
  add_in_pairs(shards, 1, 0, layout.tables_start());
}

/// A pass's part of the totals that an action needs. It is empty if no error came that far.
Eigen::ArrayXXd tally_for(Action action, const Route& route, const Pass& pass) {
  if (action.way() == Way::backward && !pass.has_error(action.step)) {
    return {};
  }
  return action.pooling(route)->tally(route.steps[action.step], pass, action.way());
}

void add_tallies(std::span<const Pass> passes, Action action, const Route& route,
                 LessonState& state, Weights& weights) {
  Eigen::ArrayXXd& totals = state.totals[action.step][static_cast<int>(action.way())];
  totals = passes[0].tally;
  for (const Pass& pass : passes.subspan(1)) {
    totals += pass.tally;
  }
  if (action.way() == Way::forward) {
    action.pooling(route)->keep(route.steps[action.step], totals, weights);
  }
}

/// Calls `visit(shard, chunk)` for each chunk of so many shards from `first`.
void for_each_chunk(std::size_t first, std::size_t count, std::size_t shards, std::size_t chunks,
                    const auto& visit) {
  for (std::size_t shard = first; shard < first + count; ++shard) {
    for (std::size_t i = chunks * shard / shards; i < chunks * (shard + 1) / shards; ++i) {
      visit(shard, i);
    }
  }
}

}  // namespace

/// Chunks go through the actions together as far as the next that pools, and wait there for its
/// totals. With none that does, each goes all the way at once.
double Gradient::add_part(const Schedule& schedule, Weights& weights, const Lesson& lesson,
                          std::size_t first, std::size_t last, Workers& workers) {
  const Route& route = *schedule.route;
  const bool pools = !state_.totals.empty();
  const std::size_t count = last - first;
  const std::size_t chunks =
      std::min(count, (((count - 1) / (shard_count_ * schedule.chunk)) + 1) * shard_count_);
  waiting_.resize(std::max(waiting_.size(), pools ? chunks : 0));
  const std::vector<Action> actions = actions_of(route);
  std::vector<double> losses(shard_count_);
  auto begin = actions.begin();
  auto end = begin;
  const auto advance = [&](std::size_t shard, std::size_t chunk) {
    thread_local Pass passing;
    Pass& pass = pools ? waiting_[chunk] : passing;
    const std::size_t start = first + (count * chunk / chunks);
    if (begin == actions.begin()) {
      const std::size_t size = first + (count * (chunk + 1) / chunks) - start;
      pass.begin(schedule, weights, std::span(lesson.boards).subspan(start, size));
      pass.learn_into(shards_[shard], state_, start);
    }
    for (const Action action : std::span(begin, end)) {
      losses[shard] += action.take(route, lesson, start, pass);
    }
    if (end != actions.end()) {
      pass.tally = tally_for(*end, route, pass);
    }
  };
  const auto run_task = [&](std::size_t task) {
    const FlushDenormals flush;
    const std::size_t own = task * shards_in_a_task_;
    for_each_chunk(own, shards_in_a_task_, shard_count_, chunks, advance);
    if (end == actions.end() && last == lesson.boards.size()) {
      finish_shards(std::span(shards_).subspan(own, shards_in_a_task_), weights.layout());
    }
  };
  for (; begin != actions.end(); begin = end) {
    end = std::find_if(begin + 1, actions.end(),
                       [&](Action next) { return pools && next.pooling(route) != nullptr; });
    workers.for_each(shard_count_ / shards_in_a_task_, run_task);
    if (end != actions.end()) {
      add_tallies(std::span(waiting_).first(chunks), *end, route, state_, weights);
    }
  }
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

double Gradient::compute_above_tables(const Schedule& schedule, Weights& weights,
                                      const Lesson& lesson, Rng luck, Workers& workers) {
  const Layout& layout = weights.layout();
  const std::vector<Step>& steps = schedule.route->steps;
  const std::size_t count = lesson.boards.size();
  tables_start_ = layout.tables_start();
  shard_count_ = shards_for(count, tables_start_, schedule.chunk);
  const auto threads = static_cast<std::size_t>(workers.threads());
  shards_in_a_task_ = shard_count_ % threads == 0 ? shard_count_ / threads : 1;
  shards_.resize(std::max(shards_.size(), shard_count_));
  for (Shard& shard : std::span(shards_).first(shard_count_)) {
    if (shard.gradient.size() != tables_start_) {
      shard.gradient.setZero(tables_start_);
    }
    shard.is_begun.assign(layout.program().arrays.size(), 0);
  }
  // One position has no spread to normalise by.
  const bool pools = count > 1 && std::ranges::any_of(steps, [](const Step& step) {
                       return step.operation->pooling != nullptr;
                     });
  state_.luck = luck;
  state_.totals.resize(pools ? steps.size() : 0);
  const Index table_width = layout.program().patterns ? steps.front().width : 0;
  state_.table_errors =
      room_for_table_errors_.reshape(table_width, std::ssize(lesson.boards)).data();

  const std::size_t parts = pools ? ((count - 1) / most_in_a_batch) + 1 : 1;
  double loss = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    loss += add_part(schedule, weights, lesson, count * part / parts, count * (part + 1) / parts,
                     workers);
  }
  return loss / static_cast<double>(count);
}

double Gradient::compute(const Schedule& schedule, Weights& weights, const Lesson& lesson, Rng luck,
                         Workers& workers) {
  const double loss = compute_above_tables(schedule, weights, lesson, luck, workers);
  tables_.resize(weights.layout().learned_size() - tables_start_);
  if (const std::optional<Patterns>& patterns = weights.program().patterns) {
    const Index width = schedule.route->steps.front().width;
    set_table_gradient(*patterns, lesson.boards,
                       {state_.table_errors, width, std::ssize(lesson.boards)},
                       {tables_.data(), width / 2, patterns->row_total()}, workers);
  }
  return loss;
}

const float* Gradient::sum(Index start, Index size) {
  if (start >= tables_start_) {
    return &tables_[start - tables_start_];
  }
  add_in_pairs(std::span(shards_).first(shard_count_), shards_in_a_task_, start, size);
  return &shards_[0].gradient[start];
}

Eigen::VectorXf Gradient::whole() const {
  std::vector<Shard> copies = shards_;
  add_in_pairs(std::span(copies).first(shard_count_), shards_in_a_task_, 0, tables_start_);
  Eigen::VectorXf all(tables_start_ + tables_.size());
  all << copies[0].gradient, tables_;
  return all;
}

}  // namespace c4::eigen
