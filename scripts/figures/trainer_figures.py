"""Measures what docs/trainers.md and docs/environments.md say of speed and strength.

Run it with scripts/python, on an idle machine. It takes about a quarter of an hour.
"""

import argparse
import runpy
import statistics
import tempfile
import timeit
from pathlib import Path
from typing import Any

import numpy as np
import torch

import c4lab
import c4lab.envs

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name: str) -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def race(config: dict[str, Any], seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shared = {"seeds": 5, "budget.cpu": f"{seconds}s", "compare.every": "never"}
        run = c4lab.experiment(config | shared, folder, progress=False)
        last = run.table().groupby(["arm", "seed"]).last()
    last["games_a_second"] = last["games"] / last["cpu_seconds"]
    print(last.groupby("arm")[["games_a_second", "rating"]].agg(["mean", "sem"]).round())
    print(*run.findings, sep="\n", flush=True)


def genetic() -> None:
    own = example("genetic_algorithm")
    arms = {"python": own["ARM"], "genetic": {"learner.learn_from": "both"}}
    race(own["SHARED"] | {"arms": arms}, 30)


def examples() -> None:
    own, novelty = example("genetic_algorithm"), example("novelty")
    race(own["SHARED"] | {"arms": {"normal": {}, "ga": own["ARM"], "novelty": novelty["ARM"]}}, 10)
    growing, ppo = {"trainer": example("growing")["Growing"]}, {"trainer": example("ppo")["PPO"]}
    race({"arms": {"normal": {}, "growing": growing, "ppo": ppo}}, 10)


def stable_baselines() -> None:
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    model = PPO("MlpPolicy", "c4lab/ConnectFour-v0", seed=1).learn(200_000)
    env, wins = c4lab.envs.ConnectFourEnv("random"), 0
    for seed in range(2000):
        (board, _), is_over, reward = env.reset(seed=seed), False, 0.0
        while not is_over:
            board, reward, is_over, _, _ = env.step(model.predict(board, deterministic=True)[0])
        wins += reward > 0
    policy = model.policy
    actor = torch.nn.Sequential(
        torch.nn.Flatten(), policy.mlp_extractor.policy_net, policy.action_net
    )
    print(f"PPO wins {wins / 2000:.1%} against random\n{c4lab.rate(actor, progress=False)}")


def player() -> None:
    play, games = c4lab.player("best"), c4lab.play_games("lookahead", "lookahead", 400, seed=1)
    boards = np.random.default_rng(1).permutation(games.boards[games.moves >= 0])[:4096]
    one = timeit.repeat(lambda: [play(board[None]) for board in boards], number=1, repeat=5)
    batch = timeit.repeat(lambda: play(boards), number=1, repeat=25)
    for name, times in {"one at a time": one, "in a batch": batch}.items():
        print(f"best, {name}: {1e6 * statistics.median(times) / len(boards):.2f} µs a board")
    print(c4lab.bench("inference", progress=False))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (genetic, examples, stable_baselines, player)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        parts[name]()
