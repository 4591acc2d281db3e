# The td learner on a small pattern network, against the winner of tune-strongest.yaml.
network: {kind: patterns, patterns.cells: 6, hidden: [32]}
learner: {kind: td, table_boost: 10, handicap.lead: 0.6, main_line.explore: 0.1}

arms:
  normal:
    learner.rate: 0.002
  pbt:
    learner.rate: 0.00528
    pbt: {population: 2, spread: 1.25, explore: 0, rounds: 30}
