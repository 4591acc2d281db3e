# Normal training by the last-move rule: 12 tries, against `quick`'s normal arm.
seed: 101
seeds: 2
budget.cpu: 10s
compare: {every: never, against: start}

network.inputs: threats
learner: {explore: 0.2, decay.to: 0.02}

arms:
  start: {network.inputs: plain, learner.rate: 0.005, learner.decay.to: 1}
  normal:
    sweep:
      learner.rate: [0.003, 0.01]
      learner.explore: [0.05, 0.2, 0.4]
      network.hidden: [[64, 32], [128, 128]]
