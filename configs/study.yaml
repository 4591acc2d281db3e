# Does evolution beat plain self-play at equal compute?   c4lab experiment study
#
# Two hours of processor time, spread over all cores, and 3 GB of disk. results/study/README.md has
# the findings. For a first look, add --set seeds=5 --set budget.cpu=2s.

seed: 1
seeds: 10

budget:
  cpu: 10s           # times each arm's `budget.times`

compare:
  every: 50%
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

x-td: &td                      # as in `strong`
  learner.kind: td
  learner.rate: 0.002
  learner.table_boost: 10
  learner.handicap.lead: 0.6
  learner.main_line.explore: 0.1

x-tuned: &tuned                # the best of results/study/tuning/, on other seeds
  network.inputs: threats
  network.hidden: [64, 32]
  learner.rate: 0.012
  learner.explore: 0.12
  learner.decay.to: 0.02
  series.games: 200

x-td-tuned: &td-tuned
  <<: *td
  network.patterns.cells: 5
  learner.rate: 0.003
  learner.lambda: 0.7
  learner.explore: 0.1
  learner.opening.plies: 8
  series.games: 48

x-pair: &pair                  # the genetic settings that did best there
  trainer: genetic
  learner.learn_from: both
  genetic.population: 2
  genetic.pairing: random
  genetic.mutation.rate: 0

arms:
  # The question, for each learner.
  original-normal: {<<: *original, budget.times: 5}
  original-genetic:
    <<: *original
    budget.times: 5
    trainer: genetic
    compare.against: [original-normal, original-no-cull]
  normal: *sampled
  genetic: {<<: *evolved, compare.against: normal}
  tuned-normal: *tuned
  tuned-genetic: {<<: [*tuned, *pair], genetic.rounds: 20, compare.against: tuned-normal}
  td-normal: *td
  td-genetic: {<<: *td, trainer: genetic, compare.against: td-normal}
  td-tuned-normal: *td-tuned
  td-tuned-genetic: {<<: [*td-tuned, *pair], genetic.rounds: 40, compare.against: td-tuned-normal}

  # Controls.
  normal-again: {<<: *sampled, compare.against: normal}
  no-cull: {<<: *evolved, genetic.cull: 0, compare.against: genetic}
  no-mutation: {<<: *evolved, genetic.mutation.rate: 0, compare.against: genetic}
  random-selection: {<<: *evolved, genetic.selection: random, compare.against: genetic}
  no-learning: {<<: *evolved, genetic.learn: false, compare.against: genetic}
  original-no-cull:
    <<: *original
    budget.times: 5
    trainer: genetic
    genetic.cull: 0
    compare.against: original-normal

  # Series of 10 give several times the generations, so two controls are repeated there.
  series-10: {<<: *evolved, series.games: 10, compare.against: [genetic, normal]}
  series-10-no-mutation:
    {<<: *evolved, series.games: 10, genetic.mutation.rate: 0, compare.against: series-10}
  series-10-random:
    {<<: *evolved, series.games: 10, genetic.selection: random, compare.against: series-10}

  # The students' other doubts.
  small:
    <<: *evolved
    sweep.genetic.population: [4, 12]
    compare.against: [genetic, normal]
  mutation-10pc: {<<: *evolved, genetic.mutation.rate: 10%, compare.against: genetic}
  shape-normal:
    <<: *sampled
    sweep.network.hidden: [[32], [64, 64, 64]]
  shape-genetic:
    <<: *evolved
    sweep.network.hidden: [[32], [64, 64, 64]]
    compare.against: shape-normal
  longer-normal: {<<: *sampled, budget.times: 6, compare.against: normal}
  longer-genetic: {<<: *evolved, budget.times: 6, compare.against: [genetic, longer-normal]}

  # Which one change cures the original's single column?
  uncured: *original
  cure-sampled: {<<: *original, learner.moves: sampled, compare.against: uncured}
  cure-series: {<<: *original, learner.update: series, compare.against: uncured}
  cure-explore: {<<: *original, learner.explore: 0.5, compare.against: uncured}
  cure-rate: {<<: *original, learner.rate: 0.0001, compare.against: uncured}
  cure-threats: {<<: *original, network.inputs: threats, compare.against: uncured}
