"""`report --out NAME.csv`."""

import csv
import itertools
import shutil

import pytest
from test_stages import BASE, STUDIES


def table(lab, *folders):
    lab.run("report", *folders, "--out", "numbers.csv")
    with (lab.folder / "numbers.csv").open(newline="") as file:
        return list(csv.DictReader(file, strict=True))


@STUDIES
def test_a_study_has_a_row_for_each_arm_seed_and_point(lab, study):
    summary = lab.json(*study, *lab.sets("budget.games=1600", "seed=7"), "--out=run")
    rows = {(row["arm"], int(row["seed"]), float(row["share"])): row for row in table(lab, "run")}
    assert set(rows) == set(itertools.product(summary["means"], (7, 8, 9), (0.25, 0.5, 0.75, 1)))
    assert all(int(row["games"]) == 1600 * share for (_, _, share), row in rows.items())

    def mean(arm, share, column):
        return sum(float(rows[arm, seed, share][column]) for seed in (7, 8, 9)) / 3

    for each in summary["comparisons"]:
        a, b = each["a"], each["b"]
        assert mean(a, 1, "rating") == pytest.approx(summary["means"][a]["rating"])
        for point in each["curve"]:
            assert mean(a, point["share"], f"elo_against_{b}") == pytest.approx(point["elo"])
            assert mean(b, point["share"], f"elo_against_{a}") == pytest.approx(-point["elo"])
    if len(summary["means"]) == 3:
        assert rows["normal-rate-0_01", 7, 1]["learner.rate"] == "0.01"


def test_runs_share_one_table_and_their_names_stay_text(lab):
    sets = lab.sets("budget.games=400", "compare.every=50%", "compare.against=[random]")
    summary = lab.json(*BASE, *sets, "--out", '=a,"b"')
    lab.run("train", "normal", *sets, "--out", "alone")
    rows = table(lab, '=a,"b"', "alone")
    assert [(row["run"], row["arm"], row["share"]) for row in rows[::2]] == [
        ('\'=a,"b"', "normal", "0.5"),
        ('\'=a,"b"', "genetic", "0.5"),
        ("alone", "normal", "0.5"),
    ]
    assert float(rows[3]["elo_against_normal"]) == summary["comparison"]["elo"]
    assert all(row["score_against_random"] for row in rows)


@pytest.mark.parametrize("run", ["run-v1", "run-v1/genetic", "pair-study-v1", "study-v1"])
def test_stored_runs_have_numbers(lab, root, run):
    shutil.copytree(root / "tests/stored", lab.folder, dirs_exist_ok=True)
    rows = table(lab, run)
    assert rows
    assert all(0 <= float(row["mistakes"]) <= 1 for row in rows)
