"""What bench reports, and never how fast that is."""

import pytest


def test_learners_make_fewer_multiply_adds_than_dense_networks_would(lab):
    rows = lab.json("bench", "learners", "--seconds", 0.1)["measurements"]
    assert [row["name"].split()[0] for row in rows] == ["last-move", "td", "alphazero"]
    assert 0 < rows[0]["matrix_share"] < 0.9 * rows[0]["matrix_share_if_dense"]
    for row in rows[1:]:  # too narrow for any zero to be skipped, if registers are wide
        assert 0.5 < row["matrix_share"] / row["matrix_share_if_dense"] < 1.0001


def test_each_part_gives_its_rate(lab):
    parts = ["engine", "inference", "normal", "genetic", "match", "solver"]
    rows = lab.json("bench", *parts, "--seconds", 0, "--threads", 2)["measurements"]
    assert list(dict.fromkeys(row["part"] for row in rows)) == parts
    assert all(row["per_second"] > 0 for row in rows)
    assert [row["threads"] for row in rows if "speed_up" in row] == [2, 2, 2]


def test_a_rate_counts_the_work_that_its_name_says(lab):
    [match] = lab.json("bench", "match", "--seconds", 0)["measurements"]
    assert match["name"] == "a match of 2,000"
    assert match["per_second"] * match["seconds"] == pytest.approx(2000)
    # 40 members play 780 series of 100 games, each of 7 to 42 moves.
    [generation] = lab.json("bench", "genetic", "--seconds", 0, "--threads", 1)["measurements"]
    assert 7 < generation["per_second"] * generation["seconds"] / 78_000 < 42


def test_scaling_is_against_a_tenth_of_the_work(lab):
    rows = lab.json("bench", "scaling", "--seconds", 0)["measurements"]
    assert [row["times_the_work"] for row in rows] == pytest.approx([10] * 3, rel=0.2)


def test_an_unknown_part_is_refused_before_any_is_measured(lab):
    assert "not one of: engine" in lab.refusal("bench", "genetic", "everything")
    assert "perft 8" in lab.run("bench", "engine", "--seconds", 0).stdout
