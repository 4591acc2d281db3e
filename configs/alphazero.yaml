# AlphaZero on a CPU, in 10 minutes:   c4lab train alphazero
#
# docs/learners.md explains the keys. For a GPU, try a residual network and a longer series:
#   --set network.kind=residual --set series.games=4096

trainer: normal
seed: 1

budget:
  time: 10m

network:
  kind: patterns
  inputs: threats
  hidden: [32]

learner:
  kind: alphazero
  rate: 0.003
  decay: {to: 0.01}    # of the rate, by the end of the budget
  lambda: 0.9          # 1 learns from outcomes alone
  search:
    kind: puct         # or `gumbel`
    simulations: 16    # for each move
  replay:
    positions: 100_000
    batch: 1024
    reuse: 2           # how often a position is learned from

series:
  games: 128
