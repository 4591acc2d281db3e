"""The shipped model, and `search=N` for any model."""

import shutil

import pytest


def test_best_is_small_and_makes_few_mistakes(lab, root):
    assert (root / "results/best/model.safetensors").stat().st_size <= 8_000_000
    unaided = lab.json("grade", "best", "--no-habits")
    searching = lab.json("grade", "best:search=100", "--no-habits")
    assert "per_move" not in unaided
    assert searching["overall"]["mistakes"] < unaided["overall"]["mistakes"] < 0.04 * 3000
    effort = searching["per_move"]
    assert effort["expansions"] <= 100 < effort["evaluations"] <= 7 * effort["expansions"]
    assert effort["milliseconds"] > 0


def test_each_command_says_what_a_search_spends(lab):
    [answer] = lab.json("move", "best:search=40", "4")["positions"]
    assert answer["expansions"] == 40
    assert 40 < answer["evaluations"] <= 280
    match = ("compare", "random", "best:search=10", "--games", "4")
    assert list(lab.json(*match)["per_move"]) == ["b"]
    assert "ms on a move" in lab.run(*match).stdout


def test_search_helps_a_model_with_only_a_policy(lab, root):
    model = root / "tests/stored/run-v1/normal"
    assert lab.json("compare", f"{model}:search=50", model, "--games", "100")["score"] > 0.75


def test_a_users_own_model_named_best_comes_first(lab, root):
    shipped = lab.run("move", "best", "44", "--scores").stdout
    (lab.folder / "best").mkdir()
    assert lab.run("move", "best", "44", "--scores").stdout == shipped
    shutil.copy(root / "tests/stored/model-v1.safetensors", lab.folder / "best/model.safetensors")
    assert lab.run("move", "best", "44", "--scores").stdout != shipped
    shutil.rmtree(lab.folder / "best")
    shutil.copytree(root / "tests/stored/run-v1", lab.folder / "best")
    assert "not one player" in lab.refusal("move", "best", "44")


@pytest.mark.parametrize(
    "player", ["best:search=-1", "best:search=1e9", "best:search=", "minimax:search=5"]
)
def test_a_bad_search_is_refused(lab, player):
    assert "search" in lab.refusal("move", player, "4").split(":", 3)[3]
