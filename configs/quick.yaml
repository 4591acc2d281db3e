# Normal against genetic training, in about a minute:   c4lab experiment quick
#
# To try a change, copy this file and edit it, or add --set KEY=VALUE to the command.
# docs/keys.md lists every key.

seed: 1              # the same seed and a games budget give the same models

budget:
  cpu: 60s           # of processor time for each arm; or `time: 60s`, or `games: 2_000_000`

checkpoint:
  keep: 1            # each is 65 MB; for a long run keep 3, in case the newest is damaged

compare:
  every: 25%         # of the budget; or `10s`, or `100_000 games`
  games: 2000        # 1,000 openings, each played from both sides

network:
  kind: patterns     # looks up what each line of four shows; or `perceptron`, or `residual`
  inputs: threats    # also shows it each side's winning cells; `plain` shows only the discs
  patterns:
    cells: 4         # in each group; by default there is one for every level and slanted line
  hidden: [64]

learner:
  rate: 0.004        # Adam's learning rate
  table_boost: 25    # the tables learn so many times as fast
  adam: {beta1: 0.5} # little momentum, since a member of 40 gets few updates
  decay: {to: 0.02}  # the rate falls to this share of itself by the end of the budget
  explore: 0.08      # this share of training moves is random
  moves: sampled     # from the softmax; the original's `highest` collapses into one column
  update: series     # change the weights after each series, or after each `game`
  learn_from: both   # in a population, from both players' moves, or only from a member's `own`

series:
  games: 100

genetic:
  population: 40     # a generation is 780 series: every pair plays one
  cull: 50%          # the worst half makes way for mutated copies of the best half
  mutation:
    rate: 0.01       # 1% of a copy's weights are each multiplied by a number
    low: -2          # drawn between low
    high: 2          # and high

# Each arm takes the settings above, and then its own.
arms:
  normal:
    trainer: normal  # one model plays itself
  genetic:
    trainer: genetic # the whole population shares this arm's budget
