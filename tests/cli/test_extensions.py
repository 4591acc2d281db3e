"""A larger budget is put to use, and equally by all arms."""

import shutil

import pytest

BRIEF = ("threads=1", "compare.every=never", "compare.games=2")
TINY = (*BRIEF, "learner.kind=td", "network.patterns.groups=2", "series.games=16")


def weights(lab, player):
    return lab.run("evaluate", player, "4453", "11").stdout


def rating(lab, player):
    return lab.json("rate", player)["players"][0]["rating"]


def test_a_run_that_is_trained_in_parts_rates_as_the_unbroken_one(lab):
    lab.run("train", "strong", "--out", "whole", *lab.sets(*BRIEF, "budget.games=20000"))
    lab.run("train", "strong", "--out", "parts", *lab.sets(*BRIEF, "budget.games=5000"))
    for games in (10_000, 15_000, 20_000):
        assert "Warning" not in lab.run("resume", "parts", "--set", f"budget.games={games}").stderr
    assert rating(lab, "parts") == pytest.approx(rating(lab, "whole"), abs=40)


@pytest.mark.parametrize("first_arms", ["a: , b: ", "a: , b: , d: {budget.times: 2}"])
def test_late_arms_and_seeds_get_the_rates_of_the_first(lab, first_arms):
    for name, arms, seeds in (("early", first_arms + ", c: ", 3), ("late", first_arms, 2)):
        (lab.folder / "c.yaml").write_text(f"{{seeds: {seeds}, arms: {{{arms}}}}}")
        lab.run("experiment", "c.yaml", "--out", name, *lab.sets(*TINY, "budget.games=64"))
    lab.run("resume", "early", "--set", "budget.games=160")
    lab.run("resume", "late", *lab.sets("budget.games=160", "seeds=3", "arms.c.trainer=normal"))
    assert weights(lab, "late/seed-2/c") == weights(lab, "early/seed-2/c")
    if "d:" in first_arms:  # a pair's seeds are made in another way
        assert weights(lab, "late/seed-3/d") == weights(lab, "early/seed-3/d")


def test_an_arm_that_joins_an_extended_study_does_not_win_by_its_rate(lab):
    (lab.folder / "equal.yaml").write_text(
        "{seeds: 3, budget.games: 1024, compare: {every: never, games: 200},"
        " arms: {a: {learner.kind: td}, b: {learner.kind: td}}}"
    )
    lab.run("experiment", "equal.yaml", "--out", "s")
    sets = lab.sets("budget.games=12000", "arms.c.learner.kind=td", "arms.c.trainer=normal")
    study = lab.json("resume", "s", *sets)
    assert study["verdict"] == "inconclusive"
    ratings = [arm["rating"] for arm in study["means"].values()]
    assert max(ratings) - min(ratings) < 60


def test_an_extension_repeats_from_its_config_an_edit_or_an_earlier_checkpoint(lab):
    sets = lab.sets(*TINY, "budget.games=64", "checkpoint.every=32", "checkpoint.keep=9")
    lab.run("train", "normal", "--out", "run", *sets)
    shutil.copytree(lab.folder / "run", lab.folder / "edited")
    config = lab.folder / "edited/config.yaml"
    for before, games in ((64, 128), (128, 256)):
        lab.run("resume", "run", "--set", f"budget.games={games}")
        config.write_text(config.read_text().replace(f"games: {before}\n", f"games: {games}\n"))
        lab.run("resume", "edited")
    whole = weights(lab, "run")
    lab.run("train", "run/config.yaml", "--out", "again")
    for checkpoint in sorted((lab.folder / "run/checkpoints").iterdir())[-2:]:
        checkpoint.unlink()
    lab.run("resume", "run")
    assert {weights(lab, name) for name in ("run", "edited", "again")} == {whole}
    other = lab.json("train", "run/config.yaml", "--set", "budget.games=512", "--dry-run")
    assert "history: [games=512]" in other["config"]


def test_a_fall_of_ones_own_length_happens_once(lab):
    sets = lab.sets(*TINY, "learner.decay.to=0", "learner.decay.games=64", "budget.games=64")
    lab.run("train", "normal", *sets, "--out", "run")
    before = weights(lab, "run")
    assert "falls over 64 games" in lab.run("resume", "run", "--set", "budget.games=128").stderr
    assert weights(lab, "run") == before


def test_a_stored_run_whose_rate_has_fallen_learns_again(lab, root):
    shutil.copytree(root / "tests/stored/fallen-v1", lab.folder / "old")
    before = weights(lab, "old")
    run = lab.json("resume", "old", "--set", "budget.games=256")
    assert [change["key"] for change in run["changes"]] == ["budget.games"] * 2
    assert weights(lab, "old") != before
    # Its config repeats the part in which the rate stayed at 0, as a study's later seeds must.
    lab.run("train", "old/config.yaml", "--out", "again", "--set", "compare.every=64")
    assert weights(lab, "again@64games") == weights(lab, "again@128games") != weights(lab, "again")
