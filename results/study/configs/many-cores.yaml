# Equal elapsed time on 16 cores, simulated: scripts/study measures how each arm gains from a second
# thread, and sets its `budget.times` to the speed-up that 16 would give.
seed: 501
seeds: 5
budget: {cpu: 1s}
compare: {every: never}
network: {kind: patterns, patterns.cells: 4, hidden: [64]}
learner: {rate: 0.004, table_boost: 25, adam.beta1: 0.5, decay.to: 0.02, explore: 0.08}

arms:
  normal: {}
  large-series: {series.games: 400, learner.rate: 0.006, compare.against: normal}
  genetic: {learner.learn_from: both, compare.against: large-series}
  pbt: {pbt: {population: 16, spread: 2, explore: 0, rounds: 5}, compare.against: large-series}
