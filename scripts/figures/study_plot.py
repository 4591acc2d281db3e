"""The study's plot of rating against compute."""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

TITLES = {
    "original": "The original method",
    "quick": "The preset quick",
    "strongest": "The best of each",
}
STYLES = {
    "normal": ("self-play", "#0072b2", "o"),
    "genetic": ("genetic", "#d55e00", "s"),
    "pbt": ("population based", "#009e73", "^"),
}
Ratings = dict[str, list[float]]


def seconds_of(budget: str) -> float:
    return float(budget[:-1]) * {"s": 1, "m": 60}[budget[-1]]


def draw_arm(panel: Axes, arm: str, ratings: Ratings) -> None:
    label, colour, marker = STYLES[arm]
    x, seeds = [seconds_of(budget) for budget in ratings], list(ratings.values())
    panel.fill_between(
        x,
        [min(each) for each in seeds],
        [max(each) for each in seeds],
        color=colour,
        alpha=0.18,
        linewidth=0,
    )
    panel.plot(x, [mean(each) for each in seeds], color=colour, marker=marker, label=label)
    panel.set_xticks(x, list(ratings))


def plot_compute(numbers: Path, picture: Path) -> None:
    arms: dict[tuple[str, str], Ratings] = defaultdict(lambda: defaultdict(list))
    with numbers.open() as file:
        for row in csv.DictReader(file):
            config, budget = row["run"].split("-")
            arms[config, row["arm"]][budget].append(float(row["rating"]))

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = dict(zip(TITLES, figure.subplots(1, len(TITLES), sharey=True), strict=True))
    for config, panel in panels.items():
        panel.set(title=TITLES[config], xscale="log", ylim=(0, 1252))
        panel.minorticks_off()
        panel.grid(axis="y", color="#e6e6e6")
        panel.spines[["top", "right"]].set_visible(False)
    for (config, arm), ratings in arms.items():
        draw_arm(panels[config], arm, ratings)
        panels[config].legend(
            frameon=False, loc="lower right" if config != "original" else "upper left"
        )
    panels["original"].set_ylabel("Rating (random 0, perfect 1252)")
    figure.supxlabel(
        "Processor time for each arm. Each line is the mean of 5 seeds, and its band their range.",
        size=10,
    )
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "c4lab"}):
        figure.savefig(picture, metadata={"Date": None, "Creator": None})
