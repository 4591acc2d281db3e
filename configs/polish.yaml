# Evolution against more self-play, from a model that has stopped improving:   c4lab experiment polish
#
# About 7 minutes of processor time, spread over all cores. Each arm's settings are the winners of
# results/study/configs/tune-polish.yaml, which gave both the same effort.

seed: 801
seeds: 10

budget:
  cpu: 20s

compare:
  every: never

network:
  from: plateau      # a small model that comes with c4lab; or a run of your own

learner:
  decay: {to: 0.02}  # both arms' rates fall to this share by the end of the budget

series:
  games: 256

arms:
  normal:
    learner: {rate: 0.00943, explore: 0.0465, good_moves: 17, adam.beta1: 0.527}
    normal.average: 235  # the champion is the mean of about so many series' weights

  es:
    es:
      pairs: 8       # of noisy copies in each step; the two of a pair play each other
      noise: 0.0348  # a trained model needs about a tenth of the default noise,
      rate: 0.000756 # and about a hundredth of the default rate
      explore: 0.0477
      haste: 0.135
