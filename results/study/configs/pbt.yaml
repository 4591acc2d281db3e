# Whether pbt recovers from a bad rate, and whether averaging needs a population. The network and
# the tuned rate are those of the preset `quick`.
seed: 301
seeds: 5
budget: {games: 600_000}
compare: {every: never}
network: {kind: patterns, patterns.cells: 4, hidden: [64]}
learner: {rate: 0.004, table_boost: 25, adam.beta1: 0.5, decay.to: 0.02, explore: 0.08}

x-pbt: &pbt {trainer: pbt, compare.against: [tuned, tuned-longer]}

arms:
  tuned: {}
  tuned-longer: {budget.times: 2.9}   # about as much processor time as pbt takes for its games
  too-low: {<<: *pbt, learner.rate: 0.000133}
  too-high: {<<: *pbt, learner.rate: 0.12}
  averaged: {normal.average: 300, compare.against: tuned}
  islands:
    trainer: pbt
    pbt: {evolve: [], pool_games: false, average: 3, rounds: 25}
    compare.against: averaged
