# A perceptron plays itself by the last-move rule:   c4lab train normal
#
# To try a change, copy this file and edit it, or add --set KEY=VALUE to the command.
# docs/keys.md lists every key.

trainer: normal
seed: 1

budget:
  time: 60s          # or `games: 2_000_000`, or `cpu: 60s`

compare:
  every: 25%         # of the budget: how often to check what the model has learned

network:
  kind: perceptron   # or `residual`, shaped by `blocks` and `channels`
  inputs: plain      # `threats` also shows the network each side's winning cells
  hidden: [128, 128] # between 85 inputs and 7 outputs

learner:
  rate: 0.005        # Adam's learning rate
  explore: 0.2       # this share of training moves is random
  moves: sampled     # from the softmax; try `highest` to see the model collapse into one column
  update: series     # change the weights after each series, or after each `game`

series:
  games: 100
