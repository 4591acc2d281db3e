# An hour on a board that is too large for the solver:   c4lab train large
#
# The recipe is that of `strong`. docs/boards.md has the other sizes.

board: 9x7           # columns by rows
connect: 4           # discs in a row that win
trainer: normal
seed: 1

budget:
  time: 1h

network:
  kind: patterns
  inputs: threats
  patterns:
    cells: 7         # in each group, which is a level or slanted line and its neighbours
    width: 32        # numbers in a row of a table
  hidden: [32, 16]

learner:
  kind: td
  rate: 0.002
  table_boost: 15    # the tables learn so many times as fast
  decay: {to: 0.01}  # of the rate, by the end of the budget
  adam: {beta1: 0.5, beta2: 0.9999}
  lambda: 0.8
  discount: 0.985    # a quick win counts for a little more than a slow one
  explore: 0.12      # this share of moves is random,
  handicap:          # and more of them while the mover's value is above `lead`
    lead: 0.45
    explore: 0.9
  opening:           # most games begin with up to so many random moves
    share: 0.9
    plies: 16
  main_line:         # the other games have no handicap, and fewer random moves
    explore: 0.1

series:
  games: 1024        # for each update; raise it to use more than 32 threads
