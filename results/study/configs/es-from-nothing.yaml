# Evolution strategies from an untrained network, with the settings of the preset `es`.
seed: 611
seeds: 3
budget: {cpu: 5m}
compare: {every: 20%}

arms:
  es:
    es: {rate: 0.2, explore: 0.6}
    learner.decay.to: 0.1
  normal:                      # the same network, on a hundredth of the time
    budget.times: 0.01
    network: {inputs: threats, hidden: [16]}
    learner: {rate: 0.012, decay.to: 0.02}
