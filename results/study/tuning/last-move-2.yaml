# Genetic training by the last-move rule: 12 tries, from and against the best normal arm so far.
seed: 103
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

trainer: genetic
network: {inputs: threats, hidden: [64, 32]}
learner: {rate: 0.01, explore: 0.2, decay.to: 0.02, learn_from: both}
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
  blend-swiss: {<<: *blend, genetic: {population: 8, pairing: swiss, rounds: 2}, genetic.cull: 6}
  blend-shared: {<<: *blend, genetic.shared_series: 1}
  blend-hall: {<<: *blend, genetic.hall_of_fame: 1}
  blend-traits: {<<: *blend, genetic.mutation: {learning_rate: 0.1, momentum: 0.1}}
  blend-gaussian: {<<: *blend, genetic.mutation: {kind: gaussian, rate: 0.1, sigma: 0.02}}
  uniform: {genetic: {population: 8, pairing: random, rounds: 4, crossover.rate: 1}}
  shared: {genetic: {shared_series: 1, pairing: random, rounds: 30}}
  strangers: {genetic: {population: 2, cull: 0}}
  scale: {genetic.mutation.rate: 0.001}
