#include <set>

#include "genetic/strategies/strategies.hpp"
#include "nn/networks/source.hpp"

namespace c4 {
namespace {

void check_evolved_layer(const ConfigParts& config) {
  const auto& own = config.of<StrategySettings>();
  const auto& source = config.of<NetworkSource>();
  const bool is_unknown_yet = source.from ? !source.start : source.module && !users_network(config);
  if (!own.layer || is_unknown_yet) {
    return;
  }
  std::set<std::string> layers;
  for (const auto& [name, tensor] : without_buffers(
           zero_tensors(architecture_of(config, config.of<LearnerSettings>().heads())))) {
    if (own.evolves(name)) {
      return;
    }
    layers.insert(name.substr(0, name.rfind('.')));
  }
  throw KeyClash({"es.layer"}, fmt::format("the network has no layer {}; it has {}",
                                           quote(*own.layer), fmt::join(layers, ", ")));
}

std::vector<Option> strategy_keys() {
  using namespace codecs;
  const Need a_pool =
      need<StrategySettings>("es.opponents", "`es.opponents: pool`",
                             [](const auto& own) { return own.opponents == Rivals::pool; });
  return {
      option("es.pairs", C4_FIELD(StrategySettings, pairs), whole<int>(1, 5000),
             "Pairs of noisy copies that each step tries.", AlsoCalled{{"popsize"}}),
      option("es.noise", C4_FIELD(StrategySettings, noise), number(1e-6, 100),
             "The noise's standard deviation, as a share of the size of a tensor's weights."),
      option("es.rate", C4_FIELD(StrategySettings, rate), number(0, 100),
             "Adam's learning rate, as a share of the size that they start with."),
      option("es.momentum", C4_FIELD(StrategySettings, momentum), number(0, 0.999999),
             "The decay of Adam's mean gradient."),
      option("es.haste", C4_FIELD(StrategySettings, haste), share(),
             "At 0 all wins and losses count alike. At 1 each counts by the cells that were still "
             "empty."),
      option("es.opponents", C4_FIELD(StrategySettings, opponents), one_of(rival_names),
             "Whom a copy plays: the other copy of its pair, or a pool of earlier champions.",
             fixed),
      option("es.pool.size", C4_FIELD(StrategySettings, pool_size), whole<int>(1, 1000),
             "The champions in that pool. A copy plays a series against each.", fixed, a_pool),
      option("es.pool.every", C4_FIELD(StrategySettings, pool_every), whole<int>(1, 1'000'000'000),
             "After so many steps, the champion takes the oldest one's place.", a_pool),
      option("es.pool.explore", C4_FIELD(StrategySettings, pool_explore), share(),
             "The share of their moves that are random.", a_pool),
      option("es.opening_plies", C4_FIELD(StrategySettings, opening_plies),
             whole<int>(1, most_random_plies),
             "Each game begins with 1 to so many random safe moves."),
      option("es.explore", C4_FIELD(StrategySettings, explore), share(),
             "The share of a copy's later moves that are random."),
      option("es.layer", C4_FIELD(StrategySettings, layer), or_none(text(200)),
             "The one layer that evolves, such as `policy`. By default, all do."),
  };
}

Workload strategy_workload(const ConfigParts& config) {
  const auto& own = config.of<StrategySettings>();
  return {.spare_networks = own.networks_in_pool(),
          .scratch_networks = 2 * own.pairs,
          .series = (own.opponents == Rivals::twin ? 1 : 2) * own.pairs,
          .learning_is_off_by = "trainer",
          .plays_only_matches = true,
          .has_own_rate = true};
}

}  // namespace

extern TrainerKind strategies_trainer() {
  return {
      .name = "es",
      .keys = {.own = strategy_keys(),
               .defaults = {{"network.inputs", "threats"},
                            {"network.hidden", "16"},
                            {"series.games", "32"}},
               .defaults_from_a_model = {{"es.noise", "0.04"},
                                         {"es.rate", "0.001"},
                                         {"es.explore", "0.05"},
                                         {"es.haste", "0.1"}},
               .check = check_evolved_layer},
      .method = "evolution strategies",
      .manner = "by evolution strategies",
      .champion = "It is one network that kept moving towards those of its noisy copies that won.",
      .size_key = "es.pairs",
      .plots = {{.key = "twin_gap",
                 .title = "How far twins' scores differ",
                 .note =
                     "As a share of the points. Near 0, the noise is too small to change a game."},
                {.key = "play_diversity",
                 .title = "Diversity of the copies' play",
                 .note =
                     "The chance that two copies choose different moves in the same position."}},
      .workload = strategy_workload,
      .make = [](Population& population, const ConfigParts& config,
                 Rng rng) -> std::unique_ptr<Trainer> {
        return std::make_unique<StrategiesTrainer>(population, config.of<StrategySettings>(), rng);
      }};
}

}  // namespace c4
