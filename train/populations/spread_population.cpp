#include <cstring>
#include <exception>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "base/json.hpp"
#include "base/ranks.hpp"
#include "train/populations/population.hpp"

namespace c4 {
namespace {

// All ranks run one build, so plain data travels as its bytes.
template <class Item>
std::string_view bytes_of(std::span<const Item> items) {
  static_assert(std::is_trivially_copyable_v<Item>);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <class Item>
void send_one(int to, const Item& item) {
  ranks().send(to, bytes_of<Item>({&item, 1}));
}

template <class Item>
std::vector<Item> receive_all(int from) {
  const std::string bytes = ranks().receive(from);
  std::vector<Item> items(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), bytes.size());
  return items;
}

/// The step count, and then the weights and both moments in the order of their names. The
/// memory follows in a message of its own.
void send_member(int to, const NetworkState& state) {
  const OptimiserState& optimiser = state.optimiser;
  std::string bytes(bytes_of<std::int64_t>({&optimiser.steps, 1}));
  for (const Tensors* group :
       {&state.weights, &optimiser.first_moments, &optimiser.second_moments}) {
    for (const auto& [name, tensor] : *group) {
      bytes += bytes_of<float>(tensor.values);
    }
  }
  ranks().send(to, bytes);
  ranks().send(to, bytes_of<float>(state.memory));
}

/// Overwrites `state`, which has the right shapes.
const NetworkState& receive_member(int from, NetworkState& state) {
  const std::string bytes = ranks().receive(from);
  OptimiserState& optimiser = state.optimiser;
  std::size_t place = sizeof optimiser.steps;
  std::memcpy(&optimiser.steps, bytes.data(), place);
  for (Tensors* group : {&state.weights, &optimiser.first_moments, &optimiser.second_moments}) {
    for (auto& [name, tensor] : *group) {
      place += bytes.copy(reinterpret_cast<char*>(tensor.values.data()),
                          std::span(tensor.values).size_bytes(), place);
    }
  }
  state.memory = receive_all<float>(from);
  return state;
}

struct Order {
  enum class Kind : std::uint8_t { take_member, give_member, take_values, make_copies, play, end };

  Kind kind = Kind::end;
  int member = 0;
  Rng rng;
  double rate_share = 1;
};

class Spread final : public Population {
 public:
  Spread(std::unique_ptr<Population> own, std::vector<int> helpers)
      : own_(std::move(own)),
        helpers_(std::move(helpers)),
        holders_(own_->size(), {here}),
        inbox_(own_->save(0)) {}

  ~Spread() override {
    for (const int helper : helpers_) {
      send_one(helper, Order{});
    }
  }

  [[nodiscard]] int size() const override { return own_->size(); }
  [[nodiscard]] double cpu_seconds_elsewhere() const override {
    return cpu_seconds_ + own_->cpu_seconds_elsewhere();
  }

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    const std::vector parts = divide(round);
    // All members move before anyone plays, since a busy helper cannot hand one over.
    for (const auto& [helper, series] : parts) {
      for (const Pairing& pairing : series) {
        move(pairing.a, helper, pairing.of_a);
        move(pairing.b, helper, pairing.of_b);
      }
    }
    for (const auto& [helper, series] : parts) {
      if (helper) {
        send_one(*helper, Order{.kind = Order::Kind::play, .rng = rng, .rate_share = rate_share_});
        ranks().send(*helper, bytes_of(series));
      }
    }
    std::vector<SeriesResult> results;
    std::exception_ptr failure;
    for (const auto& [helper, series] : parts) {
      try {
        append(results, helper ? collect(*helper) : own_->play(series, rng));
      } catch (...) {
        failure = std::current_exception();  // the helpers' answers must still be taken
      }
    }
    if (failure) {
      std::rethrow_exception(failure);
    }
    return results;
  }

  void set_rate_share(double share) override {
    rate_share_ = share;
    own_->set_rate_share(share);
  }

  void set_values(int member, const LearnerValues& values) override {
    own_->set_values(member, values);
    for (const int helper : helpers_) {
      send_one(helper, Order{.kind = Order::Kind::take_values, .member = member});
      ranks().send(helper, json_text(values));
    }
  }

  [[nodiscard]] bool is_sound(int member) const override {
    fetch(member);
    return own_->is_sound(member);
  }
  [[nodiscard]] std::vector<Column> best_moves(int member,
                                               std::span<const Board> boards) const override {
    fetch(member);
    return own_->best_moves(member, boards);
  }

  [[nodiscard]] NetworkState save(int member) const override {
    fetch(member);
    return own_->save(member);
  }
  void load(int member, const NetworkState& state) override {
    own_->load(member, state);
    holders_[member] = {here};
  }

  void make_copies(int original, std::span<const float> sizes,
                   std::span<const NoisyCopy> copies) override {
    const std::vector parts = divide(copies);
    for (const auto& [helper, own_copies] : parts) {
      bring(original, helper);
    }
    for (const auto& [helper, own_copies] : std::views::reverse(parts)) {  // this rank's come last
      if (helper) {
        send_one(*helper, Order{.kind = Order::Kind::make_copies, .member = original});
        ranks().send(*helper, bytes_of(sizes));
        ranks().send(*helper, bytes_of(own_copies));
      } else {
        own_->make_copies(original, sizes, own_copies);
      }
      for (const NoisyCopy& copy : own_copies) {
        holders_[copy.place] = {helper};
      }
    }
  }

 private:
  /// A helper, or else this rank.
  using Holder = std::optional<int>;
  static constexpr Holder here = std::nullopt;

  template <class Item>
  struct Part {
    Holder helper;
    std::span<const Item> items;
  };

  template <class Item>
  [[nodiscard]] std::vector<Part<Item>> divide(std::span<const Item> round) const {
    std::vector<Holder> players{here};
    append(players, helpers_);
    std::vector<Part<Item>> parts;
    for (std::size_t i = 0; i < players.size() && !round.empty(); ++i) {
      const std::size_t left = players.size() - i;
      parts.push_back({players[i], round.first((round.size() + left - 1) / left)});
      round = round.subspan(parts.back().items.size());
    }
    return parts;
  }

  void fetch(int member) const {
    if (std::set<Holder>& holders = holders_[member]; !holders.contains(here)) {
      const int helper = holders.begin()->value();
      send_one(helper, Order{.kind = Order::Kind::give_member, .member = member});
      own_->load(member, receive_member(helper, inbox_));
      holders.insert(here);
    }
  }

  void bring(int member, Holder helper) {
    if (!holders_[member].contains(helper)) {
      fetch(member);
      if (helper) {
        send_one(*helper, Order{.kind = Order::Kind::take_member, .member = member});
        send_member(*helper, own_->save(member));
        holders_[member].insert(helper);
      }
    }
  }

  /// If it is about to learn there, everyone else's is out of date.
  void move(int member, Holder helper, Traits traits) {
    bring(member, helper);
    if (traits.learns()) {
      holders_[member] = {helper};
    }
  }

  std::vector<SeriesResult> collect(int helper) {
    std::vector<SeriesResult> results = receive_all<SeriesResult>(helper);
    cpu_seconds_ += receive_all<double>(helper).front();
    return results;
  }

  std::unique_ptr<Population> own_;
  std::vector<int> helpers_;
  mutable std::vector<std::set<Holder>> holders_;  // who has each member as it now is
  mutable NetworkState inbox_;
  double cpu_seconds_ = 0;
  double rate_share_ = 1;
};

}  // namespace

std::unique_ptr<Population> spread_population(std::unique_ptr<Population> own,
                                              std::vector<int> helpers) {
  return std::make_unique<Spread>(std::move(own), std::move(helpers));
}

void serve_population(Population& population, const Workers& workers, int leader) {
  NetworkState inbox = population.save(0);
  double unreported_seconds = 0;
  const auto timed = [&](const auto& work) {
    const double start = workers.cpu_clock();
    work();
    unreported_seconds += workers.cpu_clock() - start;
  };
  for (;;) {
    const Order order = receive_all<Order>(leader).front();
    switch (order.kind) {
      case Order::Kind::take_member:
        population.load(order.member, receive_member(leader, inbox));
        break;
      case Order::Kind::give_member:
        send_member(leader, population.save(order.member));
        break;
      case Order::Kind::take_values:
        population.set_values(order.member,
                              Json::parse(ranks().receive(leader)).get<LearnerValues>());
        break;
      case Order::Kind::make_copies: {
        const std::vector<float> sizes = receive_all<float>(leader);
        const std::vector<NoisyCopy> copies = receive_all<NoisyCopy>(leader);
        timed([&] { population.make_copies(order.member, sizes, copies); });
        break;
      }
      case Order::Kind::play: {
        const std::vector<Pairing> series = receive_all<Pairing>(leader);
        population.set_rate_share(order.rate_share);
        std::vector<SeriesResult> results;
        timed([&] { results = population.play(series, order.rng); });
        ranks().send(leader, bytes_of<SeriesResult>(results));
        send_one(leader, std::exchange(unreported_seconds, 0));
        break;
      }
      case Order::Kind::end:
        return;
    }
  }
}

}  // namespace c4
