"""The examples as they stand, on shorter budgets."""

import json
import re
from pathlib import Path

import pytest
from samples import weights

import c4lab


def test_the_script_reaches_a_verdict_and_is_the_one_in_the_readme(root, capsys):
    source = (root / "examples/own_network.py").read_text()
    assert source in (root / "README.md").read_text()
    assert '"30s"' in source
    names = {}
    exec(source.replace('"30s"', '"2s"'), names)
    run = names["run"]
    assert (run.status, list(run.arms)) == ("finished", ["normal", "genetic"])
    for arm in run.arms:  # it trained with the script's own network and reward
        assert "1.running_mean" in " ".join(weights(Path(run, arm)))
        assert '"reward#reward#' in Path(run, arm, "config.yaml").read_text()
    assert re.fullmatch(
        r".*normal.*\n\d+ wins in 2,000 games against random\n", capsys.readouterr().out
    )


def test_the_notebook_goes_from_a_run_to_a_plot(root, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    cells = json.loads((root / "examples/from_run_to_plot.ipynb").read_text())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]).replace('"10s"', '"1s"'), names)
    assert sorted(line.get_label() for line in names["axes"].lines) == ["genetic", "normal"]
    assert all(len(line.get_ydata()) > 5 for line in names["axes"].lines)
    assert Path(names["run"], "blocks.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("name", "games"),
    [("genetic_algorithm", 160_000), ("novelty", 160_000), ("growing", 45_000), ("ppo", 6000)],
)
def test_a_trainer_races_against_normal_and_learns(root, capsys, name, games):
    source = (root / f"examples/{name}.py").read_text()
    race = '"seeds": 5, "budget.cpu": "10s"'
    assert race in source
    shorter = f'"budget.games": {games}, "compare.every": "50%", "name": "race"'
    exec(source.replace(race, shorter), {"__name__": "__main__"})
    printed = capsys.readouterr()
    assert "Verdict" in printed.out
    assert "Warning" not in printed.err
    (folder,) = Path("runs").glob("race*")
    own = c4lab.open_run(folder).table().query("arm != 'normal'").iloc[-1]
    assert own.takes > 0.31  # of the wins at hand; after one step it takes 0.12 to 0.3


def test_the_manuals_trainer_moves_on_to_its_next_opponent(root):
    source = re.search("```python(.*?)```", (root / "docs/trainers.md").read_text(), re.DOTALL)[1]
    names = {}
    exec(source.replace('"seeds": 5, "budget.cpu": "10s"', '"budget.games": 40_000'), names)
    scores = names["run"].metrics("training").query("arm == 'ladder'").score
    assert scores.max() > 0.75 > 0.4 > scores.iloc[-1]


def test_the_genetic_algorithm_is_short(root):
    assert len((root / "examples/genetic_algorithm.py").read_text().splitlines()) < 60
