#include "train/populations/population.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"
#include "train/learners/teaching.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

float& weight_at(Tensors& weights, std::size_t index) {
  for (auto& [name, tensor] : weights) {
    const std::size_t size = is_buffer(name) ? 0 : tensor.values.size();
    if (index < size) {
      return tensor.values[index];
    }
    index -= size;
  }
  throw std::out_of_range("a mutation names a weight that the network lacks");
}

}  // namespace

void cross(Tensors& weights, const Tensors& mate, const std::vector<Heritage>& crossover) {
  auto heritage = crossover.begin();
  for (auto& [name, tensor] : weights) {
    if (is_buffer(name)) {
      continue;
    }
    std::vector<float>& own = tensor.values;
    const std::vector<float>& other = mate.at(name).values;
    for (std::size_t i = 0; i < own.size(); ++i, ++heritage) {
      if (*heritage == Heritage::mean) {
        own[i] = (own[i] + other[i]) / 2;
      } else {
        own[i] = *heritage == Heritage::mate ? other[i] : own[i];
      }
    }
  }
}

void mutate(Tensors& weights, const std::vector<WeightChange>& mutation) {
  for (const auto [index, factor, shift] : mutation) {
    float& weight = weight_at(weights, index);
    weight = (weight * factor) + shift;
  }
}

SavedState save_members(const Population& population, int count) {
  SavedState saved{.fields = {{"optimiser_steps", Json::array()}}};
  for (int member = 0; member < count; ++member) {
    auto [weights, optimiser, memory] = population.save(member);
    const std::string name = std::to_string(member);
    saved.fields["optimiser_steps"].push_back(optimiser.steps);
    saved.put(name + "/weights", std::move(weights));
    saved.put(name + "/first_moments", std::move(optimiser.first_moments));
    saved.put(name + "/second_moments", std::move(optimiser.second_moments));
    if (const std::int64_t size = std::ssize(memory); size > 0) {
      saved.tensors[name + "/memory"] = {.shape = {size}, .values = std::move(memory)};
    }
  }
  return saved;
}

void load_members(Population& population, int count, SavedState saved) {
  const Tensors like = count > 0 ? population.weights(0) : Tensors();
  for (int member = 0; member < count; ++member) {
    const std::string name = std::to_string(member);
    const NetworkState state{
        .weights = saved.take_tensors(name + "/weights"),
        .optimiser = {.steps = saved.fields.at("optimiser_steps").at(member),
                      .first_moments = saved.take_tensors(name + "/first_moments"),
                      .second_moments = saved.take_tensors(name + "/second_moments")},
        .memory = std::move(saved.tensors[name + "/memory"].values)};
    const auto& [steps, first, second] = state.optimiser;
    require_fit(same_shapes(state.weights, like), "a member's weights");
    require_fit(steps == 0 || (steps > 0 && steps < largest_whole_number &&
                               same_shapes(first, like) && same_shapes(second, like)),
                "a member's optimiser");
    population.load(member, state);
  }
}

std::vector<SeriesResult> Population::score(std::span<const int> members,
                                            std::span<const int> opponents, Rng rng,
                                            std::optional<MatchRules> rules) {
  std::vector<SeriesResult> sums(members.size());
  for (std::size_t turn = 0; turn < opponents.size() && !members.empty(); ++turn) {
    const std::vector round =
        mapped(members, [&](int member) { return match_between(member, opponents[turn], rules); });
    const std::vector<SeriesResult> results = play(round, rng.stream(turn));
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i].tally += results[i].tally;
      sums[i].margin += results[i].margin;
      sums[i].moves += results[i].moves;
      sums[i].evaluations += results[i].evaluations;
    }
  }
  return sums;
}

void Population::breed(std::span<const Birth> births) {
  std::map<int, NetworkState> parents;
  for (const Birth& birth : births) {
    for (const int member : {birth.parent, birth.mate}) {
      if (!parents.contains(member)) {
        parents[member] = save(member);
      }
    }
  }
  for (const Birth& birth : births) {
    NetworkState child = parents.at(birth.parent);
    if (!birth.inherits_optimiser) {
      child.optimiser = {};
    }
    if (!birth.crossover.empty()) {
      cross(child.weights, parents.at(birth.mate).weights, birth.crossover);
    }
    mutate(child.weights, birth.mutation);
    load(birth.place, child);
  }
}

double Population::diversity(int count) const {
  const auto [members, squares, square_of_sum] = weight_sums(count);
  return squares > 0 ? std::sqrt(std::max(0.0, 1 - (square_of_sum / members / squares))) : 0;
}

double Population::diversity_of_play(int first, int count) const {
  constexpr int most_members = 16;
  std::array<Board, 256> boards;
  for (std::uint64_t i = 0; Board& board : boards) {
    board = random_opening({.share = 1}, Rng().stream("diversity").stream(i++)).board();
  }
  const int asked = std::min(count, most_members);
  std::vector<std::array<int, column_count>> votes(boards.size());
  double agreements = 0;
  for (int i = 0; i < asked; ++i) {
    const std::vector<Column> moves = best_moves(first + (i * count / asked), boards);
    for (std::size_t board = 0; board < boards.size(); ++board) {
      agreements += moves[board] == forfeit ? 0 : votes[board].at(moves[board])++;
    }
  }
  const double pairs = asked * (asked - 1) / 2.0;
  return asked < 2 ? 0 : 1 - (agreements / pairs / boards.size());
}

Population::WeightSums Population::weight_sums(int count) const {
  WeightSums found;
  std::vector<double> sums;
  std::vector<double> squares;  // for each weight, so that no addition waits for the last
  for (int member = 0; member < count; ++member) {
    const Tensors own = without_buffers(weights(member));
    if (!all_finite(own)) {
      continue;
    }
    ++found.members;
    sums.resize(weight_count(own));
    squares.resize(sums.size());
    std::size_t i = 0;
    for (const auto& [name, tensor] : own) {
      for (const double weight : tensor.values) {
        sums[i] += weight;
        squares[i++] += weight * weight;
      }
    }
  }
  found.sum_of_squares = std::reduce(squares.begin(), squares.end());
  for (const double sum : sums) {
    found.square_of_sum += sum * sum;
  }
  return found;
}

}  // namespace c4
