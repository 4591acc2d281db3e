# Genetic training by temporal differences: 11 tries, from and against the best normal arm so far.
seed: 103
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

trainer: genetic
learner:
  kind: td
  rate: 0.003
  table_boost: 10
  handicap.lead: 0.6
  main_line.explore: 0.1
  opening.plies: 8
series.games: 32
genetic: {population: 4, mutation.rate: 0}

x-blend: &blend
  genetic.crossover: {rate: 1, kind: average}
  genetic.selection: tournament
  genetic.elite: 1
  genetic.cull: 3

arms:
  start: {trainer: normal}
  clones:
    sweep.genetic.population: [2, 4]
  blend: *blend
  blend-fast: {<<: *blend, learner.rate: 0.008}
  blend-swiss: {<<: *blend, genetic: {population: 8, pairing: swiss, rounds: 6}, genetic.cull: 6}
  blend-shared: {<<: *blend, genetic.shared_series: 1}
  blend-hall: {<<: *blend, genetic.hall_of_fame: 1}
  blend-traits: {<<: *blend, genetic.mutation: {learning_rate: 0.1, momentum: 0.1}}
  pair: {genetic: {population: 2, pairing: random, rounds: 30}}
  shared: {genetic: {shared_series: 1, pairing: random, rounds: 30}}
  gaussian: {genetic: {population: 2, pairing: random, rounds: 30, mutation: {kind: gaussian, rate: 0.01}}}
