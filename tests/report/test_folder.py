"""A report's folder over its life: reruns, the final evaluation, damage and old versions."""

import csv
import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import document_table, load_model
from helpers.evaluation.intervals import score_intervals
from helpers.evaluation.metrics import cross_entropy
from helpers.evaluation.record import AlreadyOpenedError
from helpers.evaluation.sealed import SealedTestSet
from helpers.report._store.state import locked
from helpers.report.folder import open_test_set, write_report

STORED = Path(__file__).parent / "folder_v1"
VOTES = pd.read_csv(STORED / "synthetic_votes.csv", dtype={"document": str})
UNTEXTED = VOTES.drop(columns="text")


@pytest.fixture
def opened(tmp_path):
    """A version 1 folder whose test set was opened for the baseline."""
    shutil.copytree(STORED / "sealed", tmp_path / "sealed")
    return tmp_path


@pytest.fixture
def unopened(tmp_path):
    write_report(UNTEXTED, tmp_path)
    return tmp_path


def files(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}


def content(folder):
    return json.loads((folder / "report.json").read_bytes())


def sealed_ids(folder):
    return json.loads(gzip.decompress((folder / "sealed/state.json.gz").read_bytes()))["test"]["document"]


def flip(votes, document):
    return votes.assign(label=votes["label"] ^ (votes["document"] == document))


def refused(folder, message, action):
    before = files(folder)
    with pytest.raises(ValueError, match=message):
        action()
    return files(folder) == before


def test_version_1_replays_its_result_and_makes_its_pages_again(opened):
    result = open_test_set(opened)
    stored = json.loads((STORED / "sealed/record.json").read_bytes())["openings"][0]["scores"]
    assert result.replayed
    assert content(opened)["final"][0]["scores"] == stored
    assert f"{stored['auroc']['estimate']:.3f}" in (opened / "report.html").read_text(encoding="utf-8")


def test_version_3_replays_its_result_and_keeps_its_extension_and_its_model(tmp_path):
    folder = shutil.copytree(STORED.with_name("folder_v3"), tmp_path / "out")
    record = (folder / "sealed/record.json").read_bytes()
    assert open_test_set(folder).scores["cross_entropy"].estimate == pytest.approx(0.703858, abs=1e-6)
    assert load_model(folder).predict_proba(["Oh good."]).shape == (1, 2)
    content = write_report(VOTES, folder)
    assert (content["split"]["extensions"], content["changes"]["new_documents"]) == (1, 10)
    assert content["final"][0]["comparison"]["rule"]
    assert (folder / "sealed/record.json").read_bytes() == record


def test_a_rerun_keeps_the_record_and_the_frozen_baseline(opened):
    record, ids = (opened / "sealed/record.json").read_bytes(), sealed_ids(opened)
    assert write_report(VOTES[::-1], opened)["final"][0]["model"] == "the frozen baseline"
    assert open_test_set(opened).replayed
    assert ((opened / "sealed/record.json").read_bytes(), sealed_ids(opened)) == (record, ids)


def test_a_refit_on_corrected_votes_is_a_second_model(opened):
    outside = VOTES["document"][~VOTES["document"].isin(sealed_ids(opened))].iloc[0]
    assert "an earlier baseline" in write_report(flip(VOTES, outside), opened)["final"][0]["model"]
    assert refused(opened, "already been opened.*--reuse", lambda: open_test_set(opened))
    assert open_test_set(opened, reuse="corrected a vote").opening == 2
    page = (opened / "report.html").read_text(encoding="utf-8")
    assert "has been reused" in page
    assert "corrected a vote" in page


def test_an_opened_test_set_is_never_replaced(opened):
    assert refused(opened, "has been opened", lambda: write_report(VOTES, opened, seed=1, new_split=True))
    changed = flip(VOTES, sealed_ids(opened)[0])
    assert refused(opened, "test part have changed", lambda: write_report(changed, opened, new_split=True))


def test_a_lost_record_or_state_is_no_fresh_start(opened):
    (opened / "sealed/record.json").rename(opened / "kept")
    assert refused(opened, "Restore the record", lambda: open_test_set(opened, threshold=0.1))
    assert refused(opened, "Restore the record", lambda: write_report(VOTES, opened))
    (opened / "kept").rename(opened / "sealed/record.json")
    (opened / "sealed/state.json.gz").unlink()
    assert refused(opened, "cannot account for", lambda: write_report(VOTES, opened))


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (b"not gzip", "damaged"),
        (gzip.compress(b"[]")[:-3], "damaged"),
        (gzip.compress(b"[]"), "damaged"),
        (gzip.compress(b'{"format": "split-decisions report folder", "version": 99}'), "Upgrade"),
    ],
    ids=["other", "cut short", "wrong shape", "newer"],
)
def test_a_damaged_or_newer_state_is_left_alone(opened, stored, message):
    (opened / "sealed/state.json.gz").write_bytes(stored)
    assert refused(opened, message, lambda: open_test_set(opened))
    assert refused(opened, message, lambda: write_report(VOTES, opened))


def test_a_new_split_has_to_be_asked_for(unopened):
    ids = sealed_ids(unopened)
    assert refused(unopened, "--seed 0, not with --seed 1", lambda: write_report(UNTEXTED, unopened, seed=1))
    assert refused(unopened, "other documents", lambda: write_report(UNTEXTED[30:], unopened))
    assert refused(unopened, "too few", lambda: write_report(UNTEXTED[:9], unopened, new_split=True))
    assert write_report(UNTEXTED, unopened, seed=1, new_split=True)["split"]["number"] == 2
    assert sealed_ids(unopened) != ids
    assert "split number 2" in (unopened / "report.html").read_text(encoding="utf-8")


def test_corrected_votes_keep_the_split_and_row_order_changes_nothing(unopened):
    before = files(unopened)
    write_report(UNTEXTED.sample(frac=1, random_state=0), unopened)
    assert files(unopened) == before
    write_report(UNTEXTED.assign(label=UNTEXTED.index % 2), unopened)
    assert files(unopened)[unopened / "split.csv"] == before[unopened / "split.csv"]


def test_other_peoples_files_and_runs_are_respected(tmp_path):
    (tmp_path / "split.csv").write_text("mine", encoding="utf-8")
    assert refused(tmp_path, "would overwrite", lambda: write_report(UNTEXTED, tmp_path))
    assert refused(tmp_path, "is a file", lambda: write_report(UNTEXTED, tmp_path / "split.csv"))
    with locked(tmp_path / "busy"):
        assert refused(tmp_path, "Another run", lambda: write_report(UNTEXTED, tmp_path / "busy"))


def test_own_predictions_are_scored_once_and_share_the_record_with_python(unopened):
    truth = document_table(UNTEXTED).loc[sealed_ids(unopened), "soft"]
    mine = 0.1 + 0.7 * truth
    result = open_test_set(unopened, mine[::-1])
    assert result.scores["cross_entropy"].estimate == pytest.approx(cross_entropy(truth, mine))
    sealed = SealedTestSet(UNTEXTED[UNTEXTED["document"].isin(mine.index)], unopened / "sealed/record.json")
    assert sealed.evaluate_predictions(mine, threshold=0.5).replayed
    with pytest.raises(AlreadyOpenedError):
        open_test_set(unopened, mine, threshold=0.4)


def test_faulty_predictions_do_not_use_up_the_opening(unopened):
    (unopened / "mine.csv").write_text(f"document,probability\n{sealed_ids(unopened)[0]},0.5\n")
    assert refused(unopened, "no prediction for", lambda: open_test_set(unopened, unopened / "mine.csv"))


def test_the_final_intervals_resample_whole_groups(tmp_path):
    # Ten documents of a group with the same votes are worth one.
    votes = pd.DataFrame({"document": range(1000), "annotator": "A", "group": np.arange(1000) // 10})
    write_report(votes.assign(label=votes["group"] % 2), tmp_path)
    result = open_test_set(tmp_path, dict.fromkeys(sealed_ids(tmp_path), 1.0))
    brier = result.scores["brier"]
    ids = np.array(sealed_ids(tmp_path), dtype=int)
    cases = ids // 10 % 2, np.ones(len(ids))
    grouped, apart = (
        score_intervals(*cases, groups=groups)["brier"] for groups in (pd.factorize(ids // 10)[0], None)
    )
    assert (brier.low, brier.high) == pytest.approx((grouped.low, grouped.high))
    assert brier.high - brier.low > 0.8 * 10**0.5 * (apart.high - apart.low)


def test_awkward_ids_survive_and_are_never_formulas(tmp_path):
    forms = ["=1+{}", "'=1+{}", "@{}", "+{}", "-{}x", "-{}", "00{}", '{},"\nọ̀', "'{}", "{}.0"]
    ids = ["NA", *(form.format(number) for number in range(1, 7) for form in forms)]
    write_report(pd.DataFrame({"document": ids, "annotator": "A", "label": 1}), tmp_path)
    lines = [line for path in (tmp_path / "parts").iterdir() for line in path.read_bytes().splitlines()]
    assert sorted(json.loads(line)["document"] for line in lines) == sorted(ids)
    with (tmp_path / "split.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    cells = {row["document"] for row in rows}
    assert {"'=1+1", "''=1+1", "'@1", "'+1", "'-1x", "-1", "001", "NA", "'1"} <= cells
    assert len(cells) == len(ids)

    exact = pd.DataFrame({"document": sealed_ids(tmp_path), "probability": 0.25})
    exact.to_json(tmp_path / "exact.jsonl", orient="records", lines=True)
    assert not open_test_set(tmp_path, tmp_path / "exact.jsonl").replayed
    sheet = pd.DataFrame(rows).query("part == 'test'").assign(probability=0.25)
    sheet.to_csv(tmp_path / "sheet.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    assert open_test_set(tmp_path, tmp_path / "sheet.csv").replayed
