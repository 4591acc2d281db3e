name: search
budget.games: 20
compare.games: 2
network.hidden: [1]
series.games: 10
threads: 1
learner.rate: 0.00322
