name: "run"
as_arm: none
seed: 1
seeds: 1
threads: 1
device: auto
backend: auto
precision: auto
trainer: "Stored#trainer#py11-f4e7a7bf"
trainer.members: 2
trainer.name: "\"4453\""
budget:
  time: none
  cpu: none
  games: 40
  times: 1
  history: []
checkpoint:
  every: 5m
  keep: 1
compare:
  every: never
  games: 20
  against: []
network:
  kind: perceptron
  inputs: plain
  hidden: [1]
  from: none
  module: none
  blocks: 2
  channels: 32
  patterns:
    groups: 24
    cells: 6
    width: 16
learner:
  kind: last-move
  rate: 0.001
  table_boost: 7
  explore: 0.1
  moves: sampled
  update: series
  learn_from: own
  lambda: 0.9
  opening:
    share: 0.75
    plies: 24
  handicap:
    lead: 0.5
    explore: 0
  adam:
    beta1: 0.9
    beta2: 0.999
    epsilon: 1e-08
  decay:
    to: 1
    time: none
    cpu: none
    games: none
  good_moves: 5
  reward: none
  loss: complement
  main_line:
    explore: 0
  search:
    kind: gumbel
    simulations: 16
    exploration: 1.5
    noise: 0.25
  replay:
    positions: 100000
    batch: 1024
    reuse: 2
series:
  games: 20
normal:
  average: 1
genetic:
  population: 40
  cull: 0.5
  pairing: all
  rounds: 4
  hall_of_fame: 0
  learn: true
  shared_series: 0
  selection: best
  tournament: 3
  elite: 0
  inherit_optimiser: true
  crossover:
    rate: 0
    kind: uniform
  mutation:
    kind: scale
    rate: 0.01
    function: none
    low: -2
    high: 2
    sigma: 0.02
    learning_rate: 0
    momentum: 0
es:
  pairs: 32
  noise: 0.45
  rate: 0.1
  momentum: 0.6
  haste: 1
  opponents: twin
  pool:
    size: 4
    every: 25
    explore: 0.5
  opening_plies: 4
  explore: 0.45
  layer: none
pbt:
  population: 5
  evolve: [learner.rate]
  spread: 50
  factor: 1.25
  rounds: 50
  replace: 0.25
  pool_games: true
  average: 1
  opening_plies: 8
  explore: 0.2
climbing:
  copies: 8
  step: 0.1
