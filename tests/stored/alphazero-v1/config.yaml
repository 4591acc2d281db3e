name: "stored"
seed: 1
seeds: 1
threads: 0
device: auto
backend: auto
trainer: normal
budget:
  time: none
  cpu: none
  games: 16
checkpoint:
  every: 5m
compare:
  every: never
  games: 20
network:
  kind: patterns
  inputs: plain
  hidden: [2]
  blocks: 2
  channels: 32
  patterns:
    groups: 2
    cells: 4
    width: 16
learner:
  kind: alphazero
  rate: 0.003
  table_boost: 7
  explore: 0
  moves: sampled
  update: series
  good_moves: 5
  loss: complement
  learn_from: both
  lambda: 0.9
  opening:
    share: 0.75
    plies: 24
  handicap:
    lead: 0.5
    explore: 0
  main_line:
    explore: 0
  search:
    kind: puct
    simulations: 16
    exploration: 1.5
    noise: 0.25
  replay:
    positions: 200
    batch: 16
    reuse: 2
  decay:
    to: 0.01
    time: none
    cpu: none
    games: 16
  adam:
    beta1: 0.9
    beta2: 0.999
    epsilon: 1e-08
series:
  games: 2
genetic:
  population: 4
  cull: 0.5
  inherit_optimiser: true
  mutation:
    rate: 0.01
    low: -2
    high: 2
