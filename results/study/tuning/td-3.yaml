# Temporal differences: 8 more tries for normal training and 9 for genetic, against the best
# normal arm so far.
seed: 105
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

learner:
  kind: td
  rate: 0.003
  table_boost: 10
  handicap.lead: 0.6
  main_line.explore: 0.1
  opening.plies: 8
series.games: 32
genetic: {population: 2, pairing: random, rounds: 40, mutation.rate: 0}

x-small: &small {network.patterns: {groups: 24, cells: 5}}

arms:
  start: {}
  normal:
    series.games: 48
    sweep:
      network.patterns.cells: [5, 6]
      learner.lambda: [0.7, 0.9]
      learner.explore: [0.1, 0.2]
  genetic:
    <<: *small
    sweep:
      learner.learn_from: [own, both]
      learner.lambda: [0.7, 0.9]
  blend:
    <<: *small
    trainer: genetic
    learner.learn_from: own
    genetic: {selection: tournament, tournament: 1, crossover: {rate: 1, kind: average}}
    sweep:
      genetic.rounds: [5, 20]
      learner.rate: [0.003, 0.006]
  traits:
    <<: *small
    trainer: genetic
    genetic.mutation: {learning_rate: 0.2, momentum: 0.2}
