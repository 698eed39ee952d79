"""A folder that version 4 wrote, from synthetic votes. It is never regenerated.

It has 120 documents, three answers from a review, an annotator with a pseudonym, and one opening.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from helpers import load_model
from helpers.report._store.state import read_state
from helpers.report.folder import open_test_set, write_report

STORED = Path(__file__).parent / "folder_v4"
VOTES, BATCH = (pd.read_csv(STORED / f"synthetic_{name}.csv") for name in ("votes", "batch"))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "study")


def record(folder):
    return (folder / "sealed/record.json").read_bytes()


def assert_pseudonymous(folder):
    assert pd.read_csv(folder / "annotator-key.csv").to_numpy().tolist() == [
        ["Annotator 1", "ada@example.org"]
    ]
    for name in ("report.html", "report.json"):
        shown = (folder / name).read_text(encoding="utf-8")
        assert ("Annotator 1" in shown, "ada@" in shown) == (True, False)


def test_it_opens_and_replays_its_result(folder):
    result = open_test_set(folder)
    assert (result.replayed, record(folder)) == (True, record(STORED))
    assert result.scores["cross_entropy"].estimate == pytest.approx(0.632, abs=5e-4)
    report = json.loads((folder / "report.json").read_bytes())
    assert (report["documents"], report["answers"], report["reviewers"]) == (120, 3, ["Ann"])
    assert_pseudonymous(folder)

    state = read_state(folder)
    assert state.is_frozen_baseline(load_model(folder).predict_proba(state.test["text"])[:, 1])


def test_it_takes_a_batch_and_its_ledger_notices_an_edit_and_a_removal(folder):
    before = read_state(folder)
    parts = dict(zip(before.assignment["document"], before.assignment["part"], strict=True))
    edited, removed = [one for one, part in parts.items() if part == "train"][:2]
    votes = pd.concat([VOTES[VOTES["document"] != removed], BATCH], ignore_index=True)
    votes.loc[votes["document"] == edited, "text"] = "Quite another wording, about zebras."
    report, after = write_report(votes, folder, extend=True), read_state(folder)

    assert (report["split"]["edited"], report["split"]["removed"]) == ([edited], [removed])
    assert report["documents"] + len(report["split"]["left_out"]) == 120 + 20 - 1
    now = dict(zip(after.assignment["document"], after.assignment["part"], strict=True))
    assert parts.items() - now.items() == {(removed, "train")}
    assert (after.test, after.kept_answers) == (before.test, before.kept_answers)
    assert (report["answers"], len(report["final"]), record(folder)) == (3, 1, record(STORED))
    assert_pseudonymous(folder)
