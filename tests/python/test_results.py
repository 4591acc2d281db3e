"""Callbacks, tables, and how results read."""

import base64
import re
import threading

import pandas as pd
import pytest
from samples import SHORT, same_weights

import c4lab

QUARTERS = SHORT | {"budget.games": 800, "compare.every": "25%", "network.hidden": [8]}
ARMS = {"arms": {"a": {}, "b": {"learner.rate": 0.1}}}


@pytest.mark.parametrize("more", [{}, ARMS, ARMS | {"seeds": 2}])
def test_a_callback_gets_each_comparison_on_the_callers_thread(more):
    seen = []

    def note(run):
        assert threading.current_thread() is threading.main_thread()
        seen.append(run.table().groupby(["arm", "seed"]).games.max().min())

    start = c4lab.experiment if more else c4lab.train
    assert start(QUARTERS | more, callback=note, progress=False).status == "finished"
    assert seen == [200, 400, 600, 800]


def test_a_callback_that_returns_true_saves_and_stops():
    run = c4lab.train(QUARTERS, "run", callback=lambda run: run.share_used >= 0.5, progress=False)
    assert (run.status, run.share_used) == ("stopped", 0.5)
    seen = []
    c4lab.resume("run", callback=lambda run: seen.append(run.share_used), progress=False)
    c4lab.train(QUARTERS, "whole", progress=False)
    assert seen == [0.75, 1]
    assert same_weights("run", "whole")


def test_a_callback_that_raises_leaves_the_run_saved():
    with pytest.raises(ZeroDivisionError):
        c4lab.train(QUARTERS, "run", callback=lambda run: 1 / 0, progress=False)
    assert c4lab.open_run("run").status == "stopped"
    with pytest.raises(c4lab.InputError, match="callback="):
        c4lab.train(QUARTERS, progress=print)


def test_a_run_has_the_reports_table_and_shows_its_verdict_and_plot():
    run = c4lab.experiment(QUARTERS | ARMS | {"seeds": 2}, progress=False)
    c4lab.report(run, out="numbers.csv")
    pd.testing.assert_frame_equal(run.table(), pd.read_csv("numbers.csv"))
    for shown in (run, c4lab.open_run(run)):
        assert all(text in str(shown) for text in ["Verdict", *run.caveats])
        page = shown._repr_html_()
        assert "Verdict" in page
        assert b"range of 2 seeds" in base64.b64decode(re.search('base64,(.*)"', page)[1])


def test_a_printed_rating_shows_the_rating():
    result = c4lab.rate("lookahead", games=100, progress=False)
    assert str(round(result.players[0].rating)) in str(result)
    assert f"rating={result.players[0].rating}" in repr(result)
