#include "base/user_code.hpp"
#include "genetic/algorithm/genetic_trainer.hpp"
#include "genetic/operators.hpp"
#include "genetic/settings.hpp"

namespace c4 {
namespace {

double parse_count_or_share(std::string_view text) {
  if (as_number(text) == 1 && text.find('.') != std::string_view::npos) {
    throw InputError("{} could be one member or all of them; for one, write 1", quote(text));
  }
  if (!trimmed(text).ends_with('%') && as_number(text).value_or(1) >= 1) {
    return static_cast<double>(parse_whole_number(text, 1, 1'000'000));
  }
  const double share = parse_share(text);
  if (share == 1) {
    throw InputError("100% would leave no survivor");
  }
  return share;
}

void check_genetic_keys(const ConfigParts& config) {
  const auto& genetic = config.of<GeneticSettings>();
  if (genetic.cull_count() >= genetic.population) {
    throw KeyClash({"genetic.cull", "genetic.population"},
                   fmt::format("a cull of {} from a population of {} leaves no survivor",
                               genetic.cull_count(), genetic.population));
  }
  if (genetic.cull > 0 && genetic.cull_count() == 0) {
    throw KeyClash({"genetic.cull", "genetic.population"},
                   fmt::format("a share of {} of {} members is nobody; for no cull, write 0",
                               genetic.cull, genetic.population));
  }
  if (genetic.mutation.low > genetic.mutation.high) {
    throw KeyClash({"genetic.mutation.low", "genetic.mutation.high"},
                   fmt::format("the mutation's low, {}, is above its high, {}",
                               genetic.mutation.low, genetic.mutation.high));
  }
  if (genetic.cull_count() + genetic.selection.elite > genetic.population) {
    throw KeyClash({"genetic.elite", "genetic.cull", "genetic.population"},
                   fmt::format("an elite of {} and a cull of {} do not fit in a population of {}",
                               genetic.selection.elite, genetic.cull_count(), genetic.population));
  }
  if (genetic.hall_of_fame > genetic.population) {
    throw KeyClash({"genetic.hall_of_fame", "genetic.population"},
                   fmt::format("a hall of fame of {} is larger than the population of {}",
                               genetic.hall_of_fame, genetic.population));
  }
}

KindKeys genetic_keys() {
  using namespace codecs;
  const auto count_or_share = plain<double>("a number of members, a share below 1, or a percentage",
                                            parse_count_or_share, fmt::to_string<double>);
  const auto when = need<GeneticSettings>;
  const Need cheap_pairing = when("genetic.pairing", "`random` or `swiss` pairing",
                                  [](auto& own) { return own.pairing != PairingKind::all; });
  const Need four_members = when("genetic.population", "a population of 4 or more",
                                 [](auto& own) { return own.population >= 4; });
  const Need a_cull =
      when("genetic.cull", "a cull above 0", [](auto& own) { return own.cull > 0; });
  const Need tournaments =
      when("genetic.selection", "`genetic.selection: tournament`",
           [](auto& own) { return own.selection.kind == SelectionKind::tournament; });
  const Need chance = when("genetic.selection", "`tournament` or `random` selection",
                           [](auto& own) { return own.selection.kind != SelectionKind::best; });
  const Need crossover = when("genetic.crossover.rate", "a crossover rate above 0",
                              [](auto& own) { return own.crossover.rate > 0; });
  const Need built_in = when("genetic.mutation.function", "no mutation of your own",
                             [](auto& own) { return !own.mutation.function; });
  const Need mutation = when("genetic.mutation.rate", "a mutation rate above 0",
                             [](auto& own) { return own.mutation.rate > 0; });
  const Need scale = when("genetic.mutation.kind", "`genetic.mutation.kind: scale`",
                          [](auto& own) { return own.mutation.kind == MutationKind::scale; });
  const Need gaussian = when("genetic.mutation.kind", "`genetic.mutation.kind: gaussian`",
                             [](auto& own) { return own.mutation.kind == MutationKind::gaussian; });

  const std::vector keys{
      option("genetic.population", C4_FIELD(GeneticSettings, population), whole<int>(2, 10'000),
             "Members. In an odd population, each sits out one round.", fixed,
             AlsoCalled{{"population_size", "pop_size"}}),
      option("genetic.cull", C4_FIELD(GeneticSettings, cull), count_or_share,
             "How many members each generation replaces. A share is rounded down."),
      option("genetic.pairing", C4_FIELD(GeneticSettings, pairing), one_of(pairing_names),
             "Who plays in a generation: every pair, or for some rounds, random pairs or those "
             "with similar wins so far.",
             fixed),
      option("genetic.rounds", C4_FIELD(GeneticSettings, rounds), whole<int>(1, 10'000),
             "Those rounds, for `random` and `swiss`.", fixed, cheap_pairing),
      option("genetic.hall_of_fame", C4_FIELD(GeneticSettings, hall_of_fame), whole<int>(0, 10'000),
             "Past champions that each member also plays, in each generation.", fixed),
      option("genetic.learn", C4_FIELD(GeneticSettings, learn), yes_or_no(),
             "Whether members learn from their games. If not, they only evolve."),
      option("genetic.shared_series", C4_FIELD(GeneticSettings, shared_series),
             whole<int>(0, 10'000),
             "A member also learns from up to so many of a round's other series.", four_members,
             for_updates),
      option("genetic.selection", C4_FIELD(GeneticSettings, selection.kind),
             one_of(selection_names),
             "The worst make way for children of the rest; or tournaments, or chance, pick both "
             "who goes and the parents.",
             a_cull),
      option("genetic.tournament", C4_FIELD(GeneticSettings, selection.tournament),
             whole<int>(1, 1000), "Members drawn for each of those tournaments.", a_cull,
             tournaments, AlsoCalled{{"tournament_size"}}),
      option("genetic.elite", C4_FIELD(GeneticSettings, selection.elite), whole<int>(0, 10'000),
             "The best so many are never replaced.", a_cull, chance, AlsoCalled{{"elitism"}}),
      option("genetic.inherit_optimiser", C4_FIELD(GeneticSettings, inherit_optimiser), yes_or_no(),
             "Whether a copy starts with its parent's Adam state.", a_cull, for_updates),
      option("genetic.crossover.rate", C4_FIELD(GeneticSettings, crossover.rate), share(),
             "The share of children with two parents.", a_cull),
      option("genetic.crossover.kind", C4_FIELD(GeneticSettings, crossover.kind),
             one_of(crossover_names),
             "Each weight is one parent's, picked at random, or the mean of both.", a_cull,
             crossover),
      option("genetic.mutation.kind", C4_FIELD(GeneticSettings, mutation.kind),
             one_of(mutation_names), "Whether a mutation multiplies a weight or adds to it.",
             a_cull, built_in, mutation),
      option("genetic.mutation.rate", C4_FIELD(GeneticSettings, mutation.rate), share(),
             "The share of a copy's weights that mutate.", a_cull, built_in),
      option("genetic.mutation.function", C4_FIELD(GeneticSettings, mutation.function),
             from_python(), "[A mutation of your own](python.md#a-mutation).", fixed, a_function,
             a_cull),
      option("genetic.mutation.low", C4_FIELD(GeneticSettings, mutation.low), number(-1000, 1000),
             "For `scale`: each is multiplied by its own uniform draw, from this", a_cull, built_in,
             mutation, scale),
      option("genetic.mutation.high", C4_FIELD(GeneticSettings, mutation.high), number(-1000, 1000),
             "up to this.", a_cull, built_in, mutation, scale),
      option("genetic.mutation.sigma", C4_FIELD(GeneticSettings, mutation.sigma), number(0, 1000),
             "For `gaussian`: the standard deviation of what is added.", a_cull, built_in, mutation,
             gaussian, AlsoCalled{{"mutation_std", "mutation_strength"}}),
      option("genetic.mutation.learning_rate", C4_FIELD(GeneticSettings, mutation.learning_rate),
             number(0, 10),
             "A child's learning rate is its parent's times e^x, with x normal of this deviation.",
             a_cull, for_updates),
      option("genetic.mutation.momentum", C4_FIELD(GeneticSettings, mutation.momentum),
             number(0, 10), "The same for 1 / (1 - beta1), the span of Adam's mean gradient.",
             a_cull, for_updates),
  };
  return {.own = keys,
          .shared = {"learner.learn_from"},
          .defaults_from_a_model = {{"genetic.mutation.low", "0.9"},
                                    {"genetic.mutation.high", "1.1"},
                                    {"genetic.mutation.sigma", "0.005"}},
          .check = check_genetic_keys};
}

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

extern TrainerKind genetic_trainer() {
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
          .member_ids = Family::ids_in,
          .workload = genetic_workload,
          .make = [](Population& population, const ConfigParts& config,
                     Rng rng) -> std::unique_ptr<Trainer> {
            const auto& own = config.of<GeneticSettings>();
            return std::make_unique<GeneticTrainer>(
                population, own, rng, config.of<UserCode>().find<Mutation>(own.mutation.function));
          }};
}

}  // namespace c4
