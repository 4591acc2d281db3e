# Normal training by temporal differences: 12 tries, against the recipe of `strong`.
seed: 101
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

learner:
  kind: td
  rate: 0.002
  table_boost: 10
  handicap.lead: 0.6
  main_line.explore: 0.1

arms:
  start: {}
  normal:
    learner.opening.plies: 8
    sweep:
      learner.rate: [0.003, 0.008]
      learner.handicap.explore: [0, 0.9]
      series.games: [32, 96, 256]
