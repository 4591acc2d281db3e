# The recipe of the model that comes with c4lab:   c4lab train best
#
# It has as large a network as fits in 8 MB. The budget is in games, so that one build repeats the run
# exactly. `c4lab harden` then finishes the model; results/best/README.md has its cost and grades.

trainer: normal
seed: 1

budget:
  games: 50_000_000

network:
  kind: patterns
  inputs: threats
  patterns:
    groups: 30
    cells: 7
    width: 16
  hidden: [64, 32]

learner:
  kind: td
  rate: 0.0015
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
  games: 512
