#include <cstring>
#include <exception>
#include <optional>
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
  enum class Kind : std::uint8_t { take_member, give_member, take_values, play, end };

  Kind kind = Kind::end;
  int member = 0;
  Rng rng;
  double rate_share = 1;
};

class Spread final : public Population {
 public:
  Spread(std::unique_ptr<Population> own, RankShare share)
      : own_(std::move(own)),
        share_(std::move(share)),
        places_(own_->size()),
        inbox_(own_->save(0)) {}

  ~Spread() override {
    for (const int helper : share_.helpers) {
      send_one(helper, Order{});
    }
  }

  [[nodiscard]] int size() const override { return own_->size(); }
  [[nodiscard]] double cpu_seconds_elsewhere() const override {
    return cpu_seconds_ + own_->cpu_seconds_elsewhere();
  }

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    const std::vector<Part> parts = divide(round);
    // All members move before anyone plays, since a busy helper cannot hand one over.
    for (const auto& [helper, series] : parts) {
      for (const Pairing& pairing : series) {
        move(pairing.a, helper);
        move(pairing.b, helper);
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
    for (const int helper : share_.helpers) {
      send_one(helper, Order{.kind = Order::Kind::take_values, .member = member});
      ranks().send(helper, json_text(values));
    }
  }

  [[nodiscard]] bool is_sound(int member) const override {
    fetch(member);
    return own_->is_sound(member);
  }
  [[nodiscard]] NetworkState save(int member) const override {
    fetch(member);
    return own_->save(member);
  }
  void load(int member, const NetworkState& state) override {
    own_->load(member, state);
    places_[member] = {};
  }

 private:
  /// Who has a member as it now is.
  struct Place {
    bool is_here = true;
    std::optional<int> helper;
  };

  struct Part {
    std::optional<int> helper;
    std::span<const Pairing> series;
  };

  [[nodiscard]] std::vector<Part> divide(std::span<const Pairing> round) const {
    std::vector<std::optional<int>> players(share_.includes_own ? 1 : 0);
    append(players, share_.helpers);
    std::vector<Part> parts;
    for (std::size_t i = 0; i < players.size() && !round.empty(); ++i) {
      const std::size_t left = players.size() - i;
      parts.push_back({players[i], round.first((round.size() + left - 1) / left)});
      round = round.subspan(parts.back().series.size());
    }
    return parts;
  }

  void fetch(int member) const {
    if (Place& place = places_[member]; !place.is_here) {
      send_one(*place.helper, Order{.kind = Order::Kind::give_member, .member = member});
      own_->load(member, receive_member(*place.helper, inbox_));
      place.is_here = true;
    }
  }

  /// To a helper or else here, where it is about to change.
  void move(int member, std::optional<int> helper) {
    if (places_[member].helper != helper) {
      fetch(member);
      if (helper) {
        send_one(*helper, Order{.kind = Order::Kind::take_member, .member = member});
        send_member(*helper, own_->save(member));
      }
    }
    places_[member] = {.is_here = !helper, .helper = helper};
  }

  std::vector<SeriesResult> collect(int helper) {
    std::vector<SeriesResult> results = receive_all<SeriesResult>(helper);
    cpu_seconds_ += receive_all<double>(helper).front();
    return results;
  }

  std::unique_ptr<Population> own_;
  RankShare share_;
  mutable std::vector<Place> places_;
  mutable NetworkState inbox_;
  double cpu_seconds_ = 0;
  double rate_share_ = 1;
};

}  // namespace

std::unique_ptr<Population> spread_population(std::unique_ptr<Population> own, RankShare share) {
  return std::make_unique<Spread>(std::move(own), std::move(share));
}

void serve_population(Population& population, const Workers& workers, int leader) {
  NetworkState inbox = population.save(0);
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
      case Order::Kind::play: {
        const std::vector<Pairing> series = receive_all<Pairing>(leader);
        population.set_rate_share(order.rate_share);
        const double start = workers.cpu_clock();
        const std::vector<SeriesResult> results = population.play(series, order.rng);
        const double seconds = workers.cpu_clock() - start;
        ranks().send(leader, bytes_of<SeriesResult>(results));
        send_one(leader, seconds);
        break;
      }
      case Order::Kind::end:
        return;
    }
  }
}

}  // namespace c4
