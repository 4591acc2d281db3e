# This arm alone, for `c4lab train`. To change the experiment, edit ../config.yaml.
name: "pair-study-v1"
seed: 1
seeds: 1
threads: 1
device: auto
backend: auto
trainer: genetic
budget:
  time: none
  cpu: none
  games: 40000
  times: 1
checkpoint:
  every: 5m
compare:
  every: 25%
  games: 20
  against: []
network:
  kind: perceptron
  inputs: plain
  hidden: [2]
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
  good_moves: 5
  loss: complement
  learn_from: own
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
    kind: gumbel
    simulations: 16
    exploration: 1.5
    noise: 0.25
  replay:
    positions: 100000
    batch: 1024
    reuse: 2
  decay:
    to: 1
    time: none
    cpu: none
    games: none
  adam:
    beta1: 0.9
    beta2: 0.999
    epsilon: 1e-08
series:
  games: 2500
genetic:
  population: 2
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
    low: -2
    high: 2
    sigma: 0.02
    learning_rate: 0
    momentum: 0
