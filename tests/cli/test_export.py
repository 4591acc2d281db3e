"""`export` to ONNX and safetensors, and its refusals. tests/web has the page."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from conftest import BINARY
from safetensors import safe_open
from safetensors.numpy import load_file

SMALL = ("budget.games=256", "compare.games=2", "series.games=32")
RESIDUAL = ("network.kind=residual", "network.channels=8")


def planes(position):
    board = np.zeros((2, 6, 7), np.float32)
    for ply, move in enumerate(position.strip("-")):
        column = int(move) - 1
        board[(len(position) - ply) % 2, int(board[:, :, column].sum()), column] = 1
    return board


def each_registered_kind():
    keys = json.loads(subprocess.check_output([BINARY, "keys", "--json"]))
    return [
        ("normal", f"{key}={kind}")
        for key in ("trainer", "learner.kind", "network.kind")
        for kind in re.findall("`(.*?)`", keys[key]["accepts"])
        if kind != keys[key]["default"]
    ]


@pytest.mark.parametrize(
    "recipe",
    [
        ("normal",),
        *each_registered_kind(),
        ("alphazero", "network.kind=perceptron"),
        ("strong", *RESIDUAL),
        ("alphazero", "network.inputs=plain", "network.patterns.width=32"),
        (),
    ],
    ids=lambda recipe: " ".join(recipe) or "best",
)
def test_onnx_runtime_gives_the_native_outputs(lab, recipe):
    model = "run" if recipe else "best"
    if recipe:
        lab.run("train", recipe[0], "--out", model, *lab.sets(*SMALL, *recipe[1:]))
    sampled = lab.json("sample", "random", "--count", 997, "--first-ply", 3, "--last-ply", 41)
    positions = ["-", "1", "46", *sampled["positions"]]
    native = lab.json("evaluate", model, *positions)["positions"]
    lab.run("export", model, "--out", "model.onnx")
    runtime = onnxruntime.InferenceSession(lab.folder / "model.onnx")
    heads = [output.name for output in runtime.get_outputs()]
    assert ["position", *heads] == list(native[0])
    boards = np.stack([planes(position) for position in positions])
    for batch in (1, 256):
        parts = [runtime.run(None, {"board": boards[i : i + batch]}) for i in range(0, 1000, batch)]
        for head, outputs in zip(heads, zip(*parts, strict=True), strict=True):
            expected = np.array([answer[head] for answer in native])
            assert np.concatenate(outputs).shape == expected.shape
            gap = np.abs(np.concatenate(outputs) - expected).max()
            print(f"{head} at batch {batch}: largest difference {gap:.1e}")
            assert gap < 1e-4 < expected.std(axis=0).max() / 10


def test_the_onnx_module_shares_nothing_with_another_version_of_protobuf(build_folder):
    """PyTorch or Python's onnx may have loaded one, whose functions have the same names."""
    symbols = subprocess.check_output(["nm", "-D", build_folder / "libc4lab_onnx.so"], text=True)
    assert "c4lab_onnx_module" in symbols
    assert not re.findall(r".*(?:protobuf|utf8_range).*", symbols)


def test_the_python_in_the_docs_runs(lab, root):
    page = (root / "docs/export.md").read_text()
    for command in re.findall(r"^c4lab (export best --out best\.\w+)", page, re.MULTILINE):
        lab.run(*command.split())
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=lab.folder, text=True)
    [native] = lab.json("evaluate", "best", "4453")["positions"]
    assert float(printed.split()[0]) == pytest.approx(native["value"], abs=1e-4)


def contents(model):
    with safe_open(model, "np") as file:
        metadata = {"board": "7x6, 4 in a row"} | file.metadata() | {"checksum": None}
        return metadata, {name: file.get_tensor(name).tolist() for name in file.offset_keys()}


def test_safetensors_is_the_model_itself(lab, root):
    lab.run("export", root / "tests/stored/run-v1/genetic@80games", "--out", "a.safetensors")
    [original] = (root / "tests/stored/run-v1/genetic/milestones").iterdir()
    metadata, tensors = contents(original)
    assert contents(lab.folder / "a.safetensors") == (metadata | {"format_version": "2"}, tensors)
    assert load_file(lab.folder / "a.safetensors")["policy.weight"].shape == (7, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("best", "--out is required"),
        ("--out a.html", "name a player"),
        ("best --out a.txt", "does not end in .html"),
        ("best --out no/a.html", "cannot write"),
        ("nobody --out a.html", "no such player"),
        ("perfect --out a.onnx", "has no network"),
        ("best:search=5 --out a.onnx", "leave out the options"),
        ("best best --out a.safetensors", "only a page"),
        ("best best --name A --out a.html", "a name for each"),
        ("random " * 65 + "--out a.html", "up to 64"),
        ("best --out run/normal/model.safetensors", "belongs to a run"),
        ("best --out run/normal/milestones/80games-0.001s.safetensors", "belongs to a run"),
    ],
)
def test_a_bad_export_is_refused(lab, root, arguments, cause):
    shutil.copytree(root / "tests/stored/run-v1", lab.folder / "run")
    assert cause in lab.refusal("export", *arguments.split())


def test_a_page_names_its_players_without_their_folders(lab, root):
    stored = root / "tests/stored"
    players = ("run-v1/genetic/", "run-v1/normal@80games", "model-v1.safetensors")
    lab.run("export", *(f"{stored}/{player}" for player in players), "--out", "a.html")
    page = (lab.folder / "a.html").read_text()
    run = lab.json("status", stored / "run-v1")["name"]
    names = [f"{run} genetic", f"{run} normal@80games", "model-v1"]
    assert re.findall(r'\{"name":"(.*?)"', page)[:3] == names
    assert str(root) not in page
    lab.run("export", "best", "--name", "<!--<script>", "--out", "a.html")
    assert r'{"name":"\u003c!--\u003cscript>"' in (lab.folder / "a.html").read_text()


def players_in(page):
    return json.loads(page.read_text().split('id="players">')[1].split("</script>")[0])


def test_a_page_gives_each_player_the_rating_that_rate_does(lab):
    exported = ["best:search=600", "lookahead:depth=2", "gauge:blunder=0.5", "negamax:depth=40"]
    lab.run("export", *exported, "--out", "a.html")
    ratings = {player["name"]: player["ratings"] for player in players_in(lab.folder / "a.html")}
    shown = {
        "best": ratings["best"]["0"],
        "lookahead:depth=2": ratings["Lookahead"]["2"],
        "gauge:blunder=0.5": ratings["gauge"]["0"],
        "negamax": ratings["Negamax"]["11"],
        "minimax:heuristic=weighted": ratings["Weighted minimax"]["8"],
        "minimax:depth=4": ratings["Minimax"]["4"],
        "minimax:depth=2,blunder=0.6": ratings["Careless"]["2"],
    }
    rated = {player["name"]: player["rating"] for player in lab.json("rate", *shown)["players"]}
    # These two were measured once, and another processor rounds the rungs' networks differently.
    for name in ("negamax", "minimax:heuristic=weighted"):
        assert shown.pop(name) == pytest.approx(rated.pop(name), abs=15)
    assert shown == pytest.approx(rated, abs=0.5)
    assert len(ratings) == 9


def test_a_page_holds_each_model_once_in_little_more_than_its_files_size(lab, root):
    def size(*players):
        return lab.json("export", *players, "--out", "a.html")["bytes"]

    bare = size("random")
    assert bare < 550_000
    model = size("gauge", "gauge:search=50") - bare
    assert model < 1.2 * (root / "data/gauge.safetensors").stat().st_size
