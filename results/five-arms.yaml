# Five models for checking the rating scale against a tournament; see docs/ratings.md.

budget: {cpu: 25s}
compare: {every: never}
learner: {rate: 0.005, explore: 0.2, learn_from: both}

x-patterns: &patterns {network.kind: patterns, learner.rate: 0.002, learner.decay.to: 0.02}

arms:
  plain: {}
  threats: {network.inputs: threats}
  threats-decay: {network.inputs: threats, learner.decay.to: 0.02}
  patterns: *patterns
  genetic: *patterns
