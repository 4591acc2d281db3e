"""Files of each released format must open in every later c4lab. Never make them again."""

import json
import shutil
import struct

import pytest
from conftest import ROOT
from safetensors import safe_open
from safetensors.numpy import load_file, save_file


@pytest.fixture
def stored(lab, root):
    shutil.copytree(root / "tests/stored", lab.folder, dirs_exist_ok=True)
    return lab.folder


@pytest.mark.parametrize(
    ("player", "scores"),
    [
        (
            "model-v1.safetensors",
            [-0.7459595, -0.8307876, 0.1373013, 0.5583203, 0.2467092, 0.5881203, -0.4875332],
        ),
        (
            "run-v1/genetic",
            [0.2222137, -0.3645244, 0.4785982, 0.3882167, -0.1941338, -0.2426076, 0.6557924],
        ),
        (
            "patterns-v1.safetensors",
            [-0.0293265, -0.0365098, -0.0340490, -0.0108654, -0.0173039, -0.0498332, -0.0584912],
        ),
        (
            "module-v2",
            [-0.1282202, 0.0717118, -0.1480889, 0.1560169, 0.0951659, 0.0410812, 0.0348690],
        ),
        (
            "perceptron-v2.safetensors",
            [-0.2556705, 0.1350862, 0.0198420, 0.2119915, 0.0834735, 0.0339768, 0.0752504],
        ),
        (
            "alphazero-v1",
            [0.6253096, -0.3538688, -0.3257939, -0.1549219, 0.0831051, -0.1870961, -0.3269624],
        ),
    ],
)
def test_stored_models_give_the_scores_that_they_gave(lab, stored, player, scores):
    [answer] = lab.json("move", player, "4453", "--scores")["positions"]
    assert answer["scores"] == pytest.approx(scores, abs=1e-5)


def test_damage_to_a_model_is_noticed_and_an_edit_in_python_is_not_damage(lab, stored):
    whole = (stored / "built-in-v2.safetensors").read_bytes()
    lab.run("export", "model-v1.safetensors", "--out", "new.safetensors")
    lab.run("move", "checksum-v1.safetensors", "4453")
    assert (stored / "new.safetensors").read_bytes() == whole
    zeroed = whole[:-40] + bytes(40)
    for damaged in (
        zeroed,
        whole.replace(b"relu", b"none", 1),
        whole.replace(b"normal", b"nprmal"),
    ):
        (stored / "new.safetensors").write_bytes(damaged)
        assert "new.safetensors: the file is damaged" in lab.refusal("move", "new.safetensors", "4")

    with safe_open(stored / "checksum-v1.safetensors", "np") as model:
        metadata = model.metadata()
    halved = {name: x / 2 for name, x in load_file(stored / "checksum-v1.safetensors").items()}
    save_file(halved, stored / "new.safetensors", metadata)
    lab.run("move", "new.safetensors", "4453")


def test_a_model_for_another_board_is_refused(lab, stored):
    with safe_open(stored / "board-v1.safetensors", "np") as model:
        metadata = model.metadata()
    assert metadata["board"] == "7x6, 4 in a row"
    weights = load_file(stored / "board-v1.safetensors")
    save_file(weights, stored / "new.safetensors", metadata | {"board": "7x7, 4 in a row"})
    message = lab.refusal("move", "new.safetensors", "4", "--board", "7x6")
    assert "is for the board 7x7, 4 in a row" in message


def test_a_stored_hunt_goes_on_to_the_end_of_an_unbroken_one(lab, stored):
    hunt = ("exploit", "gauge", "--as", "second")
    saved = ("--checkpoint", "exploit-v1.bin")
    assert lab.json(*hunt, *saved, "--time", "0.001s")["positions"] >= 49
    assert lab.json(*hunt, *saved)["game"] == lab.json(*hunt)["game"] is not None


def test_a_stored_run_reports_and_goes_on_from_the_middle_of_a_generation(lab, stored):
    assert lab.json("status", "run-v1")["status"] == "finished"
    lab.run("report", "run-v1")
    rows = lab.metrics("run-v1/genetic")
    more = lab.sets("budget.games=120", "arms.normal.learner.rate=0")
    genetic = lab.json("resume", "run-v1", *more)["arms"]["genetic"]
    assert (genetic["games"], genetic["generations"]) == (120, 4)
    assert lab.metrics("run-v1/genetic")[: len(rows)] == rows
    match = lab.json("compare", "run-v1/normal", "run-v1/normal@80games")
    assert match["pairs"] == [0, 0, 1000, 0, 0]


def test_resuming_a_finished_stored_run_keeps_the_champion_of_its_verdict(lab, stored):
    before = lab.run("move", "run-v1/genetic", "4453", "--scores").stdout
    lab.run("resume", "run-v1")
    assert lab.run("move", "run-v1/genetic", "4453", "--scores").stdout == before


def key_paths(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {path}.union(*(key_paths(inner, (*path, key)) for key, inner in items))
    return {path}


@pytest.mark.parametrize(
    "run", ["run-v1", "run-v1/genetic", "alphazero-v1", "study-v1/seed-1/slow"]
)
def test_the_status_of_a_stored_run_has_every_key_of_its_summary(lab, stored, run):
    summary = json.loads((stored / run / "summary.json").read_text())
    status = lab.json("status", run)
    assert set(summary.pop("warnings", ())) <= {*status["warnings"], *status["caveats"]}
    assert key_paths(summary) <= key_paths(status)


@pytest.mark.parametrize("edit", [{"kind": "experiment"}, {"status": "?"}, {"diagnosis": None}])
def test_an_edited_summary_is_read_or_refused(lab, stored, edit):
    file = stored / "run-v1/genetic/summary.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    for command in ("status", "report"):
        lab.run(command, "run-v1/genetic", "--json", status=2 if "status" in edit else 0)


def replay_buffer(run):
    with safe_open(max(run.glob("checkpoints/*")), "np") as checkpoint:
        return checkpoint.get_tensor("arms/normal/members/0/memory").reshape(-1, 15).tolist()


def test_a_stored_run_goes_on_with_its_replay_buffer(lab, stored):
    before = replay_buffer(stored / "alphazero-v1")
    lab.run("resume", "alphazero-v1", *lab.sets("budget.games=18"))
    after = replay_buffer(stored / "alphazero-v1")
    kept = after.index(before[-1]) + 1
    assert 100 < kept < len(after)
    assert after[:kept] == before[-kept:]


def test_python_reads_a_checkpoint(stored):
    [file] = (stored / "run-v1/checkpoints").iterdir()
    with safe_open(file, "np") as checkpoint:
        moments = checkpoint.get_tensor("arms/genetic/members/2/second_moments/policy.weight")
        state = json.loads(checkpoint.metadata()["state"])
    assert moments.shape == (7, 2)
    assert state["arms/genetic"]["trainer"]["round"] == 2


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def test_a_later_format_is_refused_and_not_taken_for_damage(lab, stored):
    [file] = (stored / "run-v1/checkpoints").iterdir()
    head, _, rest = struct.unpack(f"37s8s{file.stat().st_size - 45}s", file.read_bytes())
    rest = rest.replace(b'"format_version":"1"', b'"format_version":"9"')
    file.write_bytes(head + b"%08x" % crc32c(rest) + rest)
    assert "update c4lab" in lab.refusal("resume", "run-v1")


@pytest.mark.parametrize("study", ["pair-study-v1", "study-v1"])
def test_a_stored_study_that_was_stopped_half_way_goes_on(lab, stored, study):
    done = {file: file.read_bytes() for file in (stored / study).glob("seed-1/*/model.*")}
    assert lab.json("status", study)["status"] == "stopped"
    lab.run("report", study)
    summary = lab.json("resume", study)
    assert summary["status"] == "finished"
    assert {means["games"] for means in summary["means"].values()} == {40_000}
    assert {each["seeds"] for each in summary["comparisons"]} == {len(summary["seeds"])}
    assert done == {file: file.read_bytes() for file in done} != {}
    assert all(len(each["curve"]) > 1 for each in summary["comparisons"])
    assert lab.json("resume", study, "--set=arms.more.learner.rate=0.1")["status"] == "finished"


def test_a_stored_study_of_es_and_pbt_goes_on(lab, stored):
    tree = stored / "evolution-v1/seed-1/pbt/lineage.json"
    before = json.loads(tree.read_text())
    lab.run("move", "evolution-v1/seed-1/pbt@member6", "4453")
    summary = lab.json("resume", "evolution-v1", "--set=budget.games=300")
    assert all(means["games"] >= 300 for means in summary["means"].values())
    ancestry = json.loads(tree.read_text())["ancestry"]
    assert ancestry[0] == before["ancestry"][0]
    assert ancestry[-1]["depth"] >= before["ancestry"][-1]["depth"]


def test_a_stored_search_gives_the_answer_that_it_gave(lab, stored):
    (stored / "search-v1/best.yaml").unlink()
    best = lab.json("resume", "search-v1")["best"]
    assert best["settings"] == {"normal": {"learner.rate": 0.00322}}


def test_a_stored_hardening_goes_on(lab, stored):
    files = ("hardening-v1/start.safetensors", "--out", "hardening-v1/hard.safetensors")
    done = lab.json("harden", *files, "--from", "55555666633333344415611122277")
    assert [each["mistakes"] for each in done["rounds"][:2]] == [20, 26]
    assert done["mistakes"] == 0


def test_a_stored_run_keeps_its_budgets_and_its_opponents(lab, stored):
    lab.variables["PATH"] = "/usr/bin:/bin"
    command = ("resume", "extended-v1", "--trust", "--set", "budget.games=192")
    (stored / "bot.sh").write_text("while read -r line; do echo 3; done\n")
    assert "has changed" in lab.refusal(*command)
    (stored / "bot.sh").write_text("while read -r line; do echo 4; done\n")
    assert lab.json(*command)["diagnosis"]["against"][0]["b"] == "rival.safetensors"
    assert "[games=64, games=128, games=192]" in (stored / "extended-v1/config.yaml").read_text()


FOLDERS = {path.name for path in (ROOT / "tests/stored").iterdir() if path.is_dir()}


@pytest.mark.parametrize("run", sorted(FOLDERS - {"module-v2", "trainer-v2", "hardening-v1"}))
def test_every_stored_run_opens_and_goes_on_with_all_its_milestones(lab, stored, run):
    """The Python tests resume module-v2 and trainer-v2, which need their functions."""
    (stored / "bot.sh").write_text("while read -r line; do echo 4; done\n")
    kept = {file: file.read_bytes() for file in (stored / run).rglob("milestones/*")}
    for config in (stored / run).rglob("config.yaml"):
        lab.run("status", config.parent)
    assert lab.json("resume", run, "--trust")["status"] == "finished"
    assert kept == {file: file.read_bytes() for file in kept}


def test_a_stored_study_of_version_2_goes_on(lab, stored):
    assert lab.json("status", "stopped-study-v2")["status"] == "stopped"
    logged = lab.metrics("stopped-study-v2/seed-1")
    resumed = lab.json("resume", "stopped-study-v2")
    assert {means["games"] for means in resumed["means"].values()} == {60_000}
    assert [len(each["curve"]) for each in resumed["comparisons"]] == [4]
    assert lab.metrics("stopped-study-v2/seed-1")[: len(logged)] == logged != []
