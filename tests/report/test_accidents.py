"""A report's folder after a killed run, a full disk, and the accidents that version 0.1 left behind."""

import errno
import itertools
import json
import os
import shutil
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from helpers.report._store import saving
from helpers.report._store.atomic import replace_files
from helpers.report._store.state import locked
from helpers.report.folder import open_test_set, write_report

HERE = Path(__file__).parent
VOTES = pd.read_csv(HERE / "folder_v1/synthetic_votes.csv", dtype={"document": str})
UNTEXTED = VOTES.drop(columns="text")
PARTS = ["parts/train.jsonl", "parts/validation.jsonl", "parts/test.jsonl"]
NAMES = ["sealed/state.json.gz", "split.csv", *PARTS, "report.json", "report.html"]
REVIEW = ["review.csv", "review-tasks.json", "review-config.xml"]
STEPS = ("open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink")


def visible(folder):
    return {name: (folder / name).read_bytes() for name in NAMES + REVIEW if (folder / name).exists()}


def guesses(folder):
    return {json.loads(line)["document"]: 0.5 for line in (folder / PARTS[2]).read_bytes().splitlines()}


def at_step(step):
    steps = itertools.count()
    return lambda event, what: event in STEPS and next(steps) == step


def killed(when, action, *arguments):
    """Run the action in another process, which is killed just before the audit event `when` picks."""
    if not hasattr(os, "fork"):
        pytest.skip("Windows cannot fork")
    if not (child := os.fork()):

        def die(event, what):
            if when(event, what):
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(die)
            action(*arguments)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def no_links(*arguments, **options):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.mark.slow
@pytest.mark.parametrize(("first_run", "links"), [(False, True), (True, True), (False, False)])
def test_a_run_killed_at_any_step_leaves_the_old_folder_or_the_new(tmp_path, monkeypatch, first_run, links):
    start, switches = tmp_path / "start", []
    start.mkdir()
    if not first_run:
        write_report(UNTEXTED, start)
    old = visible(start)
    # A run changes the folder in this one call, so the rest of it need not be repeated for each step.
    with monkeypatch.context() as patch:
        patch.setattr(saving, "replace_files", lambda folder, files, check: switches.append(files))
        write_report(UNTEXTED, start, seed=1, new_split=True)
    (new,) = switches
    assert visible(start) == old
    assert all(new[name] != old.get(name) for name in NAMES)
    if not links:
        monkeypatch.setattr(Path, "symlink_to", no_links)

    outcomes = []
    for step in itertools.count():
        folder = shutil.copytree(start, tmp_path / str(step))
        died = killed(at_step(step), replace_files, folder, new)
        seen = visible(folder)
        folder = folder.rename(tmp_path / f"moved {step}")
        with locked(folder):
            settled = visible(folder)
        assert settled in (old, new)
        assert seen == settled if links else seen.items() <= settled.items()
        left = {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}
        assert left - {"sealed/folder.lock"} == set(settled)
        assert not any(path.is_symlink() for path in folder.rglob("*"))
        outcomes.append(settled == new)
        if not died:
            break
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(False), outcomes.count(True)) > 10


def test_a_first_run_killed_among_its_links_can_be_run_again(tmp_path):
    assert killed(
        lambda event, what: event == "os.symlink" and what[0] == "new", write_report, UNTEXTED, tmp_path
    )
    assert (tmp_path / "report.html").is_symlink()
    with pytest.raises(ValueError, match="holds no sealed test set"):
        open_test_set(tmp_path)
    write_report(UNTEXTED, tmp_path, seed=1)
    assert open_test_set(tmp_path, guesses(tmp_path)).opening == 1


def test_without_links_a_run_killed_with_no_state_in_place_is_undone(tmp_path, monkeypatch):
    def at_the_second_file(event, what):
        return event == "os.remove" and Path(what[0]).name == "split.csv"

    monkeypatch.setattr(Path, "symlink_to", no_links)
    write_report(UNTEXTED, tmp_path)
    assert killed(at_the_second_file, lambda: write_report(UNTEXTED, tmp_path, seed=1, new_split=True))
    assert NAMES[0] not in visible(tmp_path)
    assert open_test_set(tmp_path, guesses(tmp_path)).opening == 1


@contextmanager
def room_for(size):
    resource = pytest.importorskip("resource", reason="Windows cannot limit a file's size")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_says_what_was_recorded(tmp_path):
    write_report(UNTEXTED, tmp_path)
    before, mine = visible(tmp_path), guesses(tmp_path)
    with pytest.raises(OSError, match="too large"), room_for(8000):
        write_report(UNTEXTED, tmp_path, seed=1, new_split=True)
    with pytest.raises(OSError, match="opening is not used up"), room_for(100):
        open_test_set(tmp_path, mine, threshold=0.1)
    with pytest.raises(OSError, match=r"(?s)is recorded.*too large.*same command.*auroc"), room_for(8000):
        open_test_set(tmp_path, mine)
    assert visible(tmp_path) == before
    result = open_test_set(tmp_path, mine)
    assert (result.replayed, result.opening) == (True, 1)
    assert b"Scores of your own predictions" in visible(tmp_path)["report.html"]


@pytest.mark.parametrize("kept", [PARTS, PARTS[:1], PARTS[1:2], PARTS[2:]])
def test_final_refuses_the_stale_parts_of_a_half_replaced_folder(tmp_path, kept):
    folder = shutil.copytree(HERE / "folder_v1_half_replaced", tmp_path / "out")
    for name in set(PARTS) - set(kept):
        (folder / name).unlink()
    with pytest.raises(ValueError, match=f"{kept[0]} does not belong.*--seed 1"):
        open_test_set(folder)
    assert not (folder / "sealed/record.json").exists()
    if kept == PARTS:
        assert write_report(VOTES, folder, seed=1)["split"]["number"] == 2
        assert open_test_set(folder, guesses(folder)).opening == 1


def test_a_draft_that_was_never_moved_shows_that_a_table_is_stale(tmp_path):
    write_report(UNTEXTED, tmp_path)
    (tmp_path / "sealed/train.jsonl.draft").touch()
    with pytest.raises(ValueError, match=r"train\.jsonl does not belong"):
        open_test_set(tmp_path, guesses(tmp_path))
    write_report(UNTEXTED, tmp_path)
    assert open_test_set(tmp_path, guesses(tmp_path)).opening == 1
    for name in ("train.jsonl.draft", "state.json.gz.draft"):  # Killed before anything was moved.
        (tmp_path / "sealed" / name).touch()
    assert open_test_set(tmp_path, guesses(tmp_path)).replayed


def test_a_folder_with_a_reason_that_is_not_utf8_opens(tmp_path):
    folder = shutil.copytree(HERE / "folder_v1_bad_reason", tmp_path / "out")
    record = (folder / "sealed/record.json").read_bytes()
    assert open_test_set(folder).reuses == ("caf? texts",)
    assert len(write_report(VOTES, folder, title="caf\udce9.csv")["final"]) == 2
    assert "“caf? texts”" in (folder / "report.html").read_text(encoding="utf-8")
    assert (folder / "sealed/record.json").read_bytes() == record
    assert open_test_set(folder, threshold=0.1, reuse="\udcff").reuses == ("caf? texts", "?")
