"""What spoils a verdict is said before it, and what a run says at its end."""

import re
import shlex
import shutil

import pytest

COLLAPSING = ("budget.games=6000", "compare.every=never", "compare.games=100")


def assert_leads_with(caveats, text, verdict):
    assert caveats
    assert max(text.index(caveat) for caveat in caveats) < text.rindex(verdict)


def test_the_original_says_that_it_collapsed_before_it_names_a_winner(lab):
    sets = lab.sets(*COLLAPSING, "genetic.population=4")
    text = lab.run("experiment", "original", *sets, "--out", "run").stdout
    summary = lab.json("status", "run")
    assert text.startswith("Caveat: normal has collapsed")
    assert summary["warnings"] == []
    assert text.count(summary["caveats"][0]) == 1
    for shown in (text, (lab.folder / "run/report.html").read_text()):
        assert_leads_with(summary["caveats"], shown, summary["verdict_text"])
    assert lab.run("compare", "run/normal", "random").stdout.startswith("Caveat: run/normal has")
    assert lab.json("status", "run/normal")["caveats"][0].startswith("normal has collapsed")


@pytest.mark.parametrize("arms", ["genetic.population=11", "sweep.genetic.population=[11, 12]"])
def test_a_study_counts_collapsed_seeds_and_reports_on_one_line(lab, arms):
    sets = lab.sets(*COLLAPSING, "seeds=4", arms)
    result = lab.run("experiment", "original", *sets, "--out", "run")
    summary = lab.json("status", "run")
    collapses, generations = (
        [caveat for caveat in summary["caveats"] if word in caveat]
        for word in ("collapsed", "1 generation")
    )
    assert any("normal" in caveat and "in 4 of 4 seeds" in caveat for caveat in collapses)
    assert not [each for each in summary["warnings"] if "collapsed" in each]
    assert_leads_with(generations + collapses, result.stdout, summary["verdict_text"])
    assert summary["means"]["normal"]["rating"] < 400
    assert not re.search("^seed-|Training|Experiment", result.stderr, re.MULTILINE)


def test_with_no_verdict_the_arm_to_play_is_the_one_that_rates_highest(lab):
    sets = lab.sets("budget.games=2", "series.games=2", "compare.games=2", "genetic.population=2")
    text = lab.run("experiment", "original", *sets, "--set=arms.genetic.learner.kind=td").stdout
    assert "either may be stronger" in text
    assert "Play against genetic:" in text


def test_a_stored_run_gets_its_caveats(lab, root):
    shutil.copytree(root / "tests/stored/run-v1", lab.folder / "old")
    assert "genetic had 2 generations" in lab.json("status", "old")["caveats"][-1]


def test_the_rules_get_the_credit_for_a_value_networks_blocks(lab):
    sets = lab.sets("budget.games=2", "series.games=2", "compare.games=2", "genetic.population=2")
    sets += lab.sets("arms.normal.learner.kind=td", "learner.rate=0")
    for seeds in (1, 2):
        out = f"run{seeds}"
        text = lab.run("experiment", "original", *sets, "--set", f"seeds={seeds}", "--out", out)
        assert "Caveat: Look-ahead helps normal but not genetic" in text.stdout
        assert text.stdout.lower().count("the rules do that for it") == 1
    assert "the rules do that" in lab.run("grade", "run1/normal").stdout
    assert "the rules" not in lab.run("grade", "run1/genetic").stdout
    for command in ("compare", "tournament"):
        match = [command, "run1/genetic", "run1/genetic:search=2", "--games", 2]
        assert "helps run1/genetic:search=2 but" in lab.json(*match)["caveats"][-1]
    assert lab.json("compare", "run1/normal", "lookahead", "--games", 2)["caveats"] == []


def test_a_run_ends_with_ratings_and_a_command_that_works(lab):
    sets = lab.sets("budget.games=12000", "genetic.population=4", "compare.every=50%")
    text = lab.run("experiment", "quick", *sets, "--out", "my run").stdout
    assert len([line for line in text.splitlines() if line and "Caveat" not in line]) <= 13
    rows = [row for row in lab.metrics("my run/normal") if row["event"] == "diagnosis"]
    [rated] = lab.json("rate", "my run/normal")["players"]
    assert [row["rating_scale"] for row in rows] == [1, 1]
    assert rows[-1]["rating"] == rated["rating"]
    assert f"normal rates {rated['rating']:.0f} " in text
    assert rated["rating_text"] in text
    [line] = (line for line in text.splitlines() if line.startswith("Play against"))
    assert lab.json(*shlex.split(line.split(": c4lab ")[1]), stdin="4\n")["position"][0] == "4"
