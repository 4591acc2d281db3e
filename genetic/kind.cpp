#include "genetic/genetic_trainer.hpp"
#include "genetic/pairing.hpp"

namespace c4 {
namespace {

std::vector<std::string> short_evolutions(std::span<const CyclesDone> arms) {
  constexpr std::uint64_t enough = 10;
  std::vector<std::string> unborn;
  std::vector<std::string> few;
  for (const auto& [name, config, least, most] : arms) {
    if (most == 0) {
      unborn.push_back(name);
    } else if (least < enough && config->of<GeneticSettings>().cull > 0) {
      few.push_back(fmt::format("{} had {}{}", name,
                                least < most ? fmt::format("{} to ", least) : "",
                                counted(most, "generation")));
    }
  }
  std::vector<std::string> caveats;
  if (!unborn.empty()) {
    caveats.push_back(listed(unborn) +
                      " did not finish one generation, so nothing was selected or mutated.");
  }
  if (!few.empty()) {
    caveats.push_back(
        fmt::format("{}. Fewer than {} are too few to judge evolution by.", listed(few), enough));
  }
  return caveats;
}

Workload genetic_workload(const ConfigParts& config) {
  const auto& own = config.of<GeneticSettings>();
  return {.members = own.population,
          .spare_networks = own.hall_of_fame,
          .series = own.population / 2,
          .shared_series = own.shared_series,
          .steps_in_a_cycle = round_count(own),
          .learning_is_off_by = own.learn ? "" : "genetic.learn"};
}

}  // namespace

TrainerKind genetic_trainer() {
  return {.name = "genetic",
          .keys = genetic_keys(),
          .method = "evolution",
          .manner = "genetically",
          .champion = "It is the champion of a population of networks that evolved.",
          .size_key = "genetic.population",
          .file = "lineage",
          .cycle = CycleKind{.noun = "generation",
                             .if_unfinished = "nothing will be selected or mutated",
                             .caveats = short_evolutions},
          .workload = genetic_workload,
          .make = [](Population& population, const ConfigParts& config,
                     Rng rng) -> std::unique_ptr<Trainer> {
            return std::make_unique<GeneticTrainer>(population, config.of<GeneticSettings>(), rng);
          }};
}

}  // namespace c4
