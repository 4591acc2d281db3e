"""Checks against data that others made. $C4LAB_DATA is the folder that holds it."""

import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest


def lines_of(name):
    return (Path(os.environ["C4LAB_DATA"]) / name).read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "count"),
    [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 300), ("L1_R1", 40), ("L1_R2", 10), ("L1_R3", 2)],
)
def test_all_seven_scores_on_ponss_sets(lab, name, count):
    lines = lines_of(f"pons/Test_{name}.txt")[:count]
    assert lab.run("solve", "--all-moves", stdin="\n".join(lines)).stdout.splitlines() == lines


def test_other_boards_counts_and_solutions(root):
    command = [
        sys.executable,
        root / "tests/boards/check.py",
        "--data",
        os.environ["C4LAB_DATA"],
    ]
    done = subprocess.run(
        [*command, "--games=1000", "5x5-4", "6x4-4", "6x6-4"], capture_output=True, text=True
    )
    assert (
        done.returncode,
        done.stdout.count("solve  passed"),
        done.stdout.count("plies  passed"),
    ) == (0, 3, 2)


def test_outcomes_on_tromps_positions(lab):
    lines = random.Random(1).sample(lines_of("tromp-8ply.txt"), 40)
    assert lab.run("solve", "--outcome", stdin="\n".join(lines)).stdout.splitlines() == lines


def test_the_random_players_rate_is_the_published_one(lab):
    file = Path(os.environ["C4LAB_DATA"]) / "pons/Test_L1_R3.txt"
    [graded] = lab.json("grade", "random", file)["sets"]
    assert (graded["possible"], round(graded["of_all"]["random"], 3)) == (739, 0.520)


def test_photos_are_read_or_doubted_and_other_pictures_refused(lab):
    outcomes = Counter()
    for picture in sorted((Path(os.environ["C4LAB_DATA"]) / "photos").glob("*.jpg")):
        label = picture.with_suffix(".txt").read_text().split()
        if label == ["none"]:
            assert "no whole board" in lab.refusal("photo", picture)
            outcomes["refused"] += 1
        else:
            answer = lab.json("photo", picture, "--player", "random")
            reading = "right" if answer["grid"] == label else "wrong"
            outcomes[f"{reading} and {'sure' if answer['confident'] else 'in doubt'}"] += 1
    print(outcomes)
    assert outcomes["right and sure"] + outcomes["right and in doubt"] >= 30
    assert outcomes["wrong and sure"] <= 1
