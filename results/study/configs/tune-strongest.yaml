# Which kind of evolution does best with the best learner, `td`.
budget: {cpu: 10s}
network: {kind: patterns, patterns.cells: 6, hidden: [32]}
learner:
  {kind: td, rate: 0.002, table_boost: 10, handicap.lead: 0.6, main_line.explore: 0.1}

tune:
  trials: 4
  learner.rate: [0.002, 0.006]

arms:
  pair:                        # two members that learn from each other, and the winner is copied
    trainer: genetic
    genetic: {population: 2, pairing: random, mutation.rate: 0}
    tune.genetic.rounds: [5, 40]
  pooled:
    trainer: pbt
    pbt: {population: 2, spread: 1.25, explore: 0}
    tune.pbt.rounds: [5, 40]
  islands:
    trainer: pbt
    pbt: {population: 2, spread: 1.25, explore: 0, pool_games: false, average: 2}
    tune.pbt.rounds: [5, 40]
