#pragma once

#include <optional>
#include <vector>

#include "genetic/family.hpp"
#include "genetic/operators.hpp"
#include "train/trainer.hpp"

namespace c4 {

/// A generation is rounds of series in which everyone learns, and then a cull. A step is one round.
/// The population holds the members, and after them the hall of fame.
class GeneticTrainer final : public Trainer {
 public:
  GeneticTrainer(Population& population, const GeneticSettings& settings, Rng rng,
                 std::shared_ptr<const Mutation> own_mutation = nullptr);

  StepReport step() override;

  /// At the end of a generation, its winner. During one, the member that is on course to win it, as
  /// it is now. Asking changes nothing, so a run may end anywhere and still be extended.
  [[nodiscard]] Champion champion() const override;

  [[nodiscard]] SavedState save() const override;
  void load(SavedState saved) override;

  [[nodiscard]] std::uint64_t cycles() const override { return family_.generations(); }
  [[nodiscard]] Json metrics() const override { return family_.metrics(population_); }
  [[nodiscard]] Json file_contents() const override { return family_.file_contents(); }
  [[nodiscard]] std::string warning() const override { return family_.warning(); }

  [[nodiscard]] const GenerationReport& latest_generation() const { return family_.latest(); }

 private:
  [[nodiscard]] int champions_in_hall() const;
  [[nodiscard]] int rounds_in_generation() const;
  [[nodiscard]] std::vector<Pairing> pairings() const;
  void count_wins(std::span<const Pairing> round, std::span<const SeriesResult> results);
  [[nodiscard]] std::vector<std::uint64_t> projected_wins() const;
  [[nodiscard]] Ranking ranking(std::span<const std::uint64_t> wins) const;
  void finish_generation();
  void admit_to_hall(const Tensors& weights);
  void breed(std::span<const Replacement> replacements);

  std::shared_ptr<const Mutation> own_mutation_;
  Population& population_;
  GeneticSettings settings_;
  Rng rng_;
  int round_ = 0;
  std::uint64_t games_ = 0;
  std::vector<std::uint64_t> wins_;  // in this generation
  std::vector<std::uint64_t> pace_;  // wins in the one before, if any
  Family family_;
  std::optional<Champion> last_winner_;
};

}  // namespace c4
