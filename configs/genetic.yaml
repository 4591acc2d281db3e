# A population of perceptrons learns and evolves:   c4lab train genetic
#
# To try a change, copy this file and edit it, or add --set KEY=VALUE to the command.
# docs/keys.md lists every key.

trainer: genetic
seed: 1

budget:
  time: 60s          # for the whole population; or `games: 2_000_000`, or `cpu: 60s`

compare:
  every: 25%         # of the budget: how often to check what the champion has learned

network:
  kind: perceptron
  inputs: plain      # `threats` also shows the network each side's winning cells
  hidden: [128, 128]

learner:
  rate: 0.005        # Adam's learning rate; 0 leaves only evolution
  explore: 0.2       # this share of training moves is random
  moves: sampled     # from the softmax, or always the `highest` output
  update: series     # change the weights after each series, or after each `game`
  learn_from: both   # in a population, from both players' moves, or only from a member's `own`

series:
  games: 100         # each pair plays this many in a generation, and both learn from them

genetic:
  population: 40     # the games in a generation grow with the square of this
  cull: 50%          # the worst half makes way for mutated copies of the best half
  mutation:
    rate: 0.01       # 1% of a copy's weights are each multiplied by a number
    low: -2          # drawn between low
    high: 2          # and high
