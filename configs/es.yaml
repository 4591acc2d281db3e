# Evolution strategies train a small network from nothing, with no gradients:   c4lab train es
#
# To try a change, copy this file and edit it, or add --set KEY=VALUE to the command.
# docs/evolution.md explains the method.

trainer: es
seed: 1

budget:
  cpu: 5m

compare:
  every: 20%         # of the budget: how often to check what the model has learned

network:
  inputs: threats    # the discs, and each side's winning cells
  hidden: [16]       # the more weights, the more games each step needs

es:
  pairs: 32          # of noisy copies in each step; the two of a pair play each other
  noise: 0.45        # as a share of the size of the weights
  rate: 0.2          # how far each step moves towards the winners
  explore: 0.6       # this share of the copies' moves is random

learner:
  decay: {to: 0.1}   # es.rate falls to this share by the end of the budget

series:
  games: 32          # for each pair
