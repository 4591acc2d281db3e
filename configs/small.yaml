# Normal against genetic training, on a board that is solved whole:   c4lab experiment small
#
# The settings are those of `quick`, which explains them. Afterwards, `c4lab grade DIR/normal` counts
# that arm's mistakes in every position of the board. docs/boards.md has the other sizes.
board: 5x4           # columns by rows
connect: 4           # discs in a row that win
budget: {cpu: 30s}   # of processor time for each arm
checkpoint: {keep: 1}
network: {kind: patterns, inputs: threats, patterns: {cells: 4}, hidden: [64]}
learner:
  rate: 0.004
  table_boost: 25
  adam: {beta1: 0.5}
  decay: {to: 0.02}
  explore: 0.08
  moves: sampled
  update: series
  learn_from: both
genetic: {population: 40, cull: 50%, mutation: {rate: 0.01, low: -2, high: 2}}
arms:
  normal: {trainer: normal}
  genetic: {trainer: genetic}
