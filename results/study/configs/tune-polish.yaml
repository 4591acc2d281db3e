# The search behind the preset `polish`, with the same effort for each arm.
budget: {cpu: 16s}
network: {from: start-1}   # a run of start.yaml, which scripts/study makes first
learner: {decay.to: 0.02}
series: {games: 256}

tune.trials: 8

arms:
  normal:
    learner.adam.beta1: 0.527
    tune:
      learner.rate: [0.002, 0.025]
      learner.explore: [0.02, 0.15]
      learner.good_moves: [5, 20]
      normal.average: [100, 3000]
  es:
    es.pairs: 8
    tune:
      es.noise: [0.025, 0.06]
      es.rate: [0.0007, 0.003]
      es.explore: [0, 0.08]
      es.haste: [0, 0.2]
