# The preset `quick`, for someone who does not know its rate. Self-play pays for a search of the
# range that pbt's founders cover. scripts/study runs both ways, on the same processor time.
compare: {every: never}
network: {kind: patterns, patterns.cells: 4, hidden: [64]}
learner: {rate: 0.001, table_boost: 25, adam.beta1: 0.5, decay.to: 0.02, explore: 0.08}

tune:
  trials: 8
  learner.rate: [0.00002, 0.05]
