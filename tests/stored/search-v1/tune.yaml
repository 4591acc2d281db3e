name: search
budget.games: 20
compare.games: 2
network.hidden: [1]
series.games: 10
threads: 1
tune.trials: 2
tune.learner.rate: [0.001, 0.1]
