"""The files that commands write."""

import os
import resource
import shutil

import pytest

WRITERS = [
    ("report", "run", "--out", "old.html"),
    ("compare", "random", "random", "--save-games", "old.txt"),
    ("tournament", "random", "lookahead", "--games", "20", "--save-games", "old.txt"),
    ("tournament", "random", "lookahead", "--games", "20", "--csv", "old.csv"),
    ("export", "run", "--out", "old.safetensors"),
]


@pytest.fixture(scope="module")
def trained(shared_lab):
    sets = shared_lab.sets("budget.games=200", "compare.games=20")
    shared_lab.run("train", "normal", "--out", "run", *sets)
    return shared_lab.folder / "run"


@pytest.fixture
def run(lab, trained):
    return shutil.copytree(trained, lab.folder / "run")


def room_for(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("fault", ["full", "quota"])
def test_a_failed_write_is_named_and_keeps_the_old_file(lab, run, command, fault):
    (lab.folder / command[-1]).write_text("the old one")
    before = lab.files()
    options = room_for(50) if fault == "full" else {"env": lab.with_fault(fault)}
    assert f"cannot write {command[-1]}" in lab.run(*command, status=1, **options).stderr
    assert lab.files() == before


def test_a_failed_write_leaves_no_part_of_a_new_file(lab):
    lab.run("init", "quick", status=1, **room_for(50))
    assert lab.files() == {}


def test_an_output_keeps_its_link_and_permissions_and_may_be_a_stream(lab):
    match = ["compare", "random", "random", "--games", "4", "--save-games"]
    real, link = lab.folder / ("long" * 62), lab.folder / "link.txt"
    link.symlink_to(real.name)
    lab.run(*match, link)
    real.chmod(0o600)
    lab.run(*match, link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_text() in lab.run(*match, "/dev/stdout").stdout
    with (lab.folder / "log").open("a") as log:
        lab.run(*match, "/dev/stdout", stdout=log)
    assert real.read_text() in (lab.folder / "log").read_text()
    assert "Verdict" in (lab.folder / "log").read_text()


def test_a_copy_made_of_hard_links_leaves_its_original_alone(lab, run):
    shutil.copytree(run, lab.folder / "copy", copy_function=os.link)
    before = {file: file.read_bytes() for file in run.rglob("*") if file.is_file()}
    lab.run("resume", "copy", *lab.sets("budget.games=400"))
    assert before == {file: file.read_bytes() for file in before}


@pytest.mark.parametrize(
    "command", [("train", "normal"), ("experiment", "original", "--set=seeds=2")]
)
def test_a_report_that_found_no_room_is_an_error_and_is_not_advertised(lab, command):
    sets = lab.sets("budget.games=100", "network.hidden=[4]", "genetic.population=2")
    result = lab.run(*command, *sets, "--out", "run", status=1, **room_for(2_600_000))
    assert "c4lab: cannot write run/report.html" in result.stderr
    assert "Report:" not in result.stdout
    assert lab.json("status", "run")["status"] == "finished"


@pytest.mark.parametrize(
    "command",
    [
        ("report", "run", "--out", "y.png"),
        ("report", "run", "--out", "y.PDF"),
        ("report", "run", "--out", "run/config.yaml"),
        ("compare", "random", "random", "--save-games", "y.json"),
        ("tournament", "random", "lookahead", "--csv", "y.xlsx"),
        ("init", "quick", "--out", "y.toml"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(lab, command):
    lab.run("train", "normal", "--out", "run", *lab.sets("budget.games=100", "compare.games=2"))
    assert "; end its name in ." in lab.refusal(*command)
