# Evolution strategies with their defaults, from an untrained network.
seed: 601
seeds: 2
budget: {cpu: 5m}
compare: {every: 20%}

arms:
  es: {}
  normal:                      # the same network, on a hundredth of the time
    budget.times: 0.01
    network: {inputs: threats, hidden: [16]}
    learner: {rate: 0.012, decay.to: 0.02}
