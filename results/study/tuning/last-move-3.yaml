# The last-move rule: 8 more tries for each trainer, against the best normal arm so far.
seed: 105
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

network: {inputs: threats, hidden: [64, 32]}
learner: {rate: 0.01, explore: 0.2, decay.to: 0.02}
genetic: {population: 2, pairing: random, rounds: 20, mutation.rate: 0}

x-blend: &blend
  genetic.crossover: {rate: 1, kind: average}
  genetic.selection: tournament
  genetic.tournament: 2

arms:
  start: {}
  normal:
    learner.explore: 0.12
    sweep:
      learner.good_moves: [2, 5]
      series.games: [50, 200]
      learner.rate: [0.005, 0.012]
  genetic:
    learner.explore: 0.12
    sweep:
      learner.good_moves: [2, 5]
      learner.learn_from: [own, both]
  blend:
    <<: *blend
    trainer: genetic
    learner.explore: 0.12
    genetic.rounds: 5
    sweep.genetic.population: [2, 4]
  traits:
    trainer: genetic
    learner.explore: 0.12
    genetic.mutation: {learning_rate: 0.1, momentum: 0.1}
  strangers: {trainer: genetic, learner.explore: 0.12, genetic.cull: 0}
