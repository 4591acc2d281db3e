"""A run's main plot, for a notebook."""

from __future__ import annotations

import base64
import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_MOST_ARMS = 10


def ratings_plot(table: pd.DataFrame) -> str:
    """As HTML. Of many arms it shows those that are rated highest."""
    from matplotlib.figure import Figure

    if "rating" not in table or table["rating"].isna().all():
        return ""
    last = table.groupby(["arm", "seed"], sort=False).last().groupby("arm")["rating"].mean()
    shown = table[table["arm"].isin(last.nlargest(_MOST_ARMS).index)]
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    lines = {}
    for arm, rows in shown.groupby("arm", sort=False):
        ratings = rows.groupby("share")["rating"].agg(["mean", "min", "max"])
        percent = 100 * ratings.index
        (lines[str(arm)],) = axes.plot(percent, ratings["mean"], marker=".")
        colour = lines[str(arm)].get_color()
        axes.fill_between(percent, ratings["min"], ratings["max"], color=colour, alpha=0.15, lw=0)
    seeds = table["seed"].nunique()
    title = f"The mean and the range of {seeds} seeds" if seeds > 1 else "The champion's rating"
    axes.set(title=title, xlabel="Share of the budget (%)", ylabel="Rating (random is 0)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(list(lines.values()), list(lines), loc="outside right upper", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="svg")
    source = base64.b64encode(picture.getvalue()).decode()
    return f'<img alt="Ratings over the budget" src="data:image/svg+xml;base64,{source}">'
