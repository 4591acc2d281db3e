# Self-play of a small network, with settings that `tune` found. It takes about 30 s.
seed: 1
budget: {games: 7_000_000}
compare: {every: never}
network: {inputs: threats, hidden: [16]}
learner: {rate: 0.0161, explore: 0.0542, good_moves: 10, adam.beta1: 0.527, decay.to: 0.02}
series: {games: 256}
normal: {average: 600}
