# Why the original failed, and what each part of evolution adds:   c4lab experiment study
#
# About 15 minutes of processor time, spread over all cores. results/study/README.md has the findings.

seed: 1
seeds: 10

budget:
  cpu: 2s            # times each arm's `budget.times`

compare:
  every: never
  games: 2000

# The settings that arms start from. Top-level keys that begin with x- are only for that.
x-original: &original          # as in the preset `original`
  learner.moves: highest
  learner.update: game

x-sampled: &sampled            # as in the presets `normal` and `genetic`
  budget.times: 2
  learner.rate: 0.005
  learner.explore: 0.2
  learner.learn_from: both

x-evolved: &evolved
  <<: *sampled
  trainer: genetic

arms:
  # Which one change cures the original's single column?
  uncured: *original
  cure-sampled: {<<: *original, learner.moves: sampled, compare.against: uncured}
  cure-series: {<<: *original, learner.update: series, compare.against: uncured}
  cure-explore: {<<: *original, learner.explore: 0.5, compare.against: uncured}
  cure-rate: {<<: *original, learner.rate: 0.0001, compare.against: uncured}

  # Is the original's genetic win evolution's? Two generations need six times the budget.
  original-normal: {<<: *original, budget.times: 6}
  original-genetic:
    <<: *original
    budget.times: 6
    trainer: genetic
    compare.against: [original-normal, original-no-cull]
  original-no-cull:
    <<: *original
    budget.times: 6
    trainer: genetic
    genetic.cull: 0
    compare.against: original-normal

  # With a learner that works, what does each part of evolution add?
  normal: *sampled
  normal-again: {<<: *sampled, compare.against: normal}
  genetic: {<<: *evolved, compare.against: normal}
  no-cull: {<<: *evolved, genetic.cull: 0, compare.against: genetic}
  no-mutation: {<<: *evolved, genetic.mutation.rate: 0, compare.against: genetic}
  random-selection: {<<: *evolved, genetic.selection: random, compare.against: genetic}
  no-learning: {<<: *evolved, genetic.learn: false, compare.against: genetic}
  small: {<<: *evolved, sweep.genetic.population: [4, 12], compare.against: [genetic, normal]}
