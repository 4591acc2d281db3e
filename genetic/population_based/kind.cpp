#include "base/text.hpp"
#include "genetic/population_based/population_based.hpp"

namespace c4 {
namespace {

std::vector<std::string> read_evolving_keys(const Setting& setting) {
  if (!setting.is_list && setting.values.empty()) {
    throw InputError("it needs a key or a list of keys; for none, write []");
  }
  std::vector<std::string> keys;
  for (const std::string& key : setting.values) {
    if (numeric_learner_key(key) == nullptr) {
      throw InputError("{} cannot evolve; these can: {}", quote(key),
                       fmt::join(mapped(numeric_learner_keys(), &Option::key), ", "));
    }
    if (contains(keys, key)) {
      throw InputError("{} is listed twice", key);
    }
    keys.push_back(key);
  }
  return keys;
}

LearnerValues starting_values(const ConfigParts& config) {
  LearnerValues values;
  for (const std::string& key : config.of<PopulationBasedSettings>().evolve) {
    values[key] = as_number(numeric_learner_key(key)->write(config)).value();
  }
  return values;
}

void check_population_based_keys(const ConfigParts& config) {
  const auto& own = config.of<PopulationBasedSettings>();
  if (own.average > own.population) {
    throw KeyClash(
        {"pbt.average", "pbt.population"},
        fmt::format("a population of {} has no best {} to average", own.population, own.average));
  }
  if (own.replace > 0.5) {
    throw KeyClash({"pbt.replace"}, "at most half of the members can be replaced");
  }
  for (const auto& [key, value] : starting_values(config)) {
    const NumberRange range = numeric_learner_key(key)->range.value();
    if (value == 0 && range.high > 1 && !range.is_whole) {
      throw KeyClash({"pbt.evolve", key},
                     fmt::format("{} evolves by factors, so it cannot start at 0", key));
    }
  }
}

std::vector<Option> population_based_keys() {
  using namespace codecs;
  using Own = PopulationBasedSettings;
  const Codec<std::vector<std::string>> key_list{
      .accepts = "a numeric `learner` key, or a list of them",
      .read = read_evolving_keys,
      .write = [](const auto& keys) { return fmt::format("[{}]", fmt::join(keys, ", ")); }};
  const Need some_keys = need<Own>("pbt.evolve", "a key that evolves",
                                   [](const auto& own) { return !own.evolve.empty(); });
  return {
      option("pbt.population", C4_FIELD(Own, population), whole<int>(2, 256), "Members.", fixed),
      option("pbt.evolve", C4_FIELD(Own, evolve), key_list,
             "The keys in which members differ. Their values in the config are where the search "
             "starts.",
             fixed),
      option("pbt.spread", C4_FIELD(Own, spread), number(1, 1000),
             "The founders' values range from so many times less than that to so many times more. "
             "A share or a count gets the square root.",
             fixed, some_keys),
      option("pbt.factor", C4_FIELD(Own, factor), number(1, 100),
             "Each of a copy's values is its parent's, times or divided by this.", some_keys),
      option("pbt.rounds", C4_FIELD(Own, rounds), whole<int>(1, 1'000'000),
             "The series that each member plays against itself, before all meet in a round robin.",
             fixed),
      option("pbt.replace", C4_FIELD(Own, replace), share(),
             "The worst so many, as a share up to half, then become copies of the best."),
      option("pbt.pool_games", C4_FIELD(Own, pool_games), yes_or_no(),
             "Whether each member learns from everyone's games, or only from its own."),
      option("pbt.average", C4_FIELD(Own, average), whole<int>(1, 256),
             "Above 1, all members go on from the mean of the best so many."),
      option("pbt.opening_plies", C4_FIELD(Own, opening_plies), whole<int>(1, most_random_plies),
             "Each game of the round robin begins with 1 to so many random safe moves."),
      option("pbt.explore", C4_FIELD(Own, explore), share(),
             "The share of its later moves that are random, for all members alike."),
  };
}

Workload population_based_workload(const ConfigParts& config) {
  const auto& own = config.of<PopulationBasedSettings>();
  return {.members = own.population,
          .series = own.population,
          .shared_series = own.pool_games ? own.population - 1 : 0,
          .steps_in_a_cycle = own.steps_in_a_generation(),
          .evolving_keys = own.evolve};
}

std::vector<std::string> short_searches(std::span<const CyclesDone> arms) {
  constexpr std::uint64_t enough = 10;
  std::vector<std::string> caveats;
  for (const CyclesDone& arm : arms) {
    if (arm.least < enough) {
      caveats.push_back(
          fmt::format("{} had {}, which is too few to find a schedule; lower pbt.rounds.", arm.arm,
                      counted(arm.least, "generation")));
    }
  }
  return caveats;
}

}  // namespace

extern TrainerKind population_based_trainer() {
  return {
      .name = "pbt",
      .keys = {.own = population_based_keys(),
               .defaults_from_a_model = {{"pbt.spread", "4"}},
               .check = check_population_based_keys},
      .method = "population based training",
      .manner = "by population based training",
      .champion =
          "It is the best of some networks that learned by self-play, while their settings "
          "evolved.",
      .size_key = "pbt.population",
      .file = "lineage",
      .cycle = CycleKind{.noun = "generation",
                         .if_unfinished =
                             "no member will be selected (pbt.rounds sets a generation's length)",
                         .caveats = short_searches},
      .member_ids = Family::ids_in,
      .workload = population_based_workload,
      .make = [](Population& population, const ConfigParts& config,
                 Rng rng) -> std::unique_ptr<Trainer> {
        return std::make_unique<PopulationBasedTrainer>(
            population, config.of<PopulationBasedSettings>(), starting_values(config), rng);
      }};
}

}  // namespace c4
