# The learner of `strong`, in batches large enough for a GPU:
#
#   C4LAB_TORCH=cuda scripts/c4lab train gpu-strong
#
# Its network is smaller, and its settings are its own. docs/gpu.md has the set-up.

trainer: normal
seed: 1

budget:
  time: 1m

network:
  kind: patterns
  inputs: threats
  patterns:
    cells: 6
    width: 16
  hidden: [32]

learner:
  kind: td
  rate: 0.007
  adam:              # with fewer and surer updates, Adam needs a shorter memory
    beta1: 0.7
    beta2: 0.95
  table_boost: 10
  decay: {to: 0.01}
  lambda: 0.9
  explore: 0.2
  handicap:
    lead: 0.6
    explore: 0.9
  opening:
    share: 0.75
    plies: 24
  main_line:
    explore: 0.1

series:
  games: 4096        # for each update; a card takes little longer over these than over 256
