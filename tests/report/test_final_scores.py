"""What the final score counts, and how the model and its controls are cut."""

import gzip
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.evaluation.held_out import held_out_annotator
from helpers.evaluation.intervals import Interval
from helpers.evaluation.record import AlreadyOpenedError, SealedRecord, read_results
from helpers.report.folder import open_test_set, write_report

RNG, SIZE = np.random.default_rng(0), 450
IDS = pd.Index([f"d{number:03}" for number in range(SIZE)], name="document")
STOCK = pd.Series(np.arange(SIZE) % 3 == 0, IDS)
CHANCE = pd.Series(np.where(STOCK, np.arange(SIZE) % 2, RNG.beta(1, 2, SIZE)), IDS)
MINE = (0.6 * CHANCE + RNG.uniform(0, 0.1, SIZE)).round(4).rename("probability")


def synthetic():
    """Two annotators, who often tie. A third of the texts are stock phrases. Some are reviewed."""
    texts = [
        ["hello", "go away"][int(chance)] if stock else " ".join(map(str, RNG.integers(10**6, size=8)))
        for chance, stock in zip(CHANCE, STOCK, strict=True)
    ]
    documents = pd.DataFrame({"text": texts, "group": np.arange(SIZE) // 3}, IDS)
    planned = [documents.assign(annotator=name, label=RNG.binomial(1, CHANCE)) for name in "ab"]
    tied = IDS[planned[0]["label"] != planned[1]["label"]]
    # An answer against a lone vote makes a tie, which it wins.
    votes = pd.concat([planned[0], planned[1].drop(tied[::2])]).assign(from_review=False)
    answers = planned[1].loc[tied[::2]].assign(annotator="reviewer", from_review=True)
    labels = (planned[0]["label"] + planned[1]["label"]) / 2
    labels[answers.index] = answers["label"]
    return pd.concat([votes, answers]).reset_index(), labels


VOTES, LABELS = synthetic()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    write_report(VOTES, folder := tmp_path_factory.mktemp("written"))
    return folder


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "study")


def part(folder, name, *, new=False):
    parts = pd.read_csv(folder / "split.csv").set_index("document")["part"][IDS]
    return IDS[(parts == name) & ~(STOCK & new)]


def content(folder):
    return json.loads((folder / "report.json").read_bytes())


def f1(ids, flagged):
    weights = np.r_[LABELS[ids], 1 - LABELS[ids]]
    return f1_score(np.repeat([1, 0], len(ids)), np.tile(flagged, 2), sample_weight=weights)


def final(folder, predictions, *options):
    predictions.to_csv(file := folder.parent / "mine.csv")
    result = CliRunner().invoke(app, ["final", str(folder), "--predictions", str(file), *options])
    assert result.exit_code == 0, result.output
    return result.output


def test_the_headline_is_on_new_texts_with_ties_halved_or_broken_by_a_review(folder):
    test, new, held = (
        part(folder, "test"),
        part(folder, "test", new=True),
        part(folder, "validation", new=True),
    )
    assert (LABELS[new] == 0.5).any()
    output = final(folder, MINE[test.union(part(folder, "validation"))])
    opening = content(folder)["final"][0]
    threshold, comparison = opening["settings"]["threshold"], opening["comparison"]["new_texts"]
    assert threshold == max((f1(held, MINE[held] >= one), one) for one in MINE[held])[1]

    headline, with_repeats = (f1(ids, MINE[ids] >= threshold) for ids in (new, test))
    assert headline < with_repeats - 0.05
    assert opening["scores"]["f1"]["estimate"] == pytest.approx(headline)
    assert opening["scores"]["f1_with_repeats"]["estimate"] == pytest.approx(with_repeats)
    assert comparison["scores"]["f1"] == opening["scores"]["f1"]
    assert comparison["constant"]["scores"]["f1"]["estimate"] == pytest.approx(f1(new, np.ones(len(new))))
    assert f"f1 {headline:.3f}" in " ".join(output.split())
    assert f"its F1 is {headline:.3f} against" in output
    assert f"mine.csv is {headline:.3f}" in (folder / "report.html").read_text(encoding="utf-8")
    assert comparison["annotator"]["documents"] == len(
        new.difference(VOTES["document"][VOTES["from_review"]])
    )


def test_validation_chooses_and_scores_on_new_texts(written):
    baselines, held = content(written)["baselines"], part(written, "validation", new=True)
    assert baselines["tuned_on"] == len(held) < baselines["validated_on"]
    assert baselines["control"]["f1"]["estimate"] == pytest.approx(f1(held, np.ones(len(held))))
    assert (
        baselines["models"][baselines["frozen"]]["scores"] == baselines["comparison"]["new_texts"]["scores"]
    )
    # The new texts are noise, so the stock phrases must not pass for skill.
    assert "weak_baseline" in [finding["kind"] for finding in content(written)["findings"]]


@pytest.mark.parametrize(("options", "threshold"), [((), 0.5), (("--threshold", "0.2"), 0.2)])
def test_a_threshold_that_was_not_tuned_cuts_the_controls_too(folder, options, threshold):
    test = part(folder, "test")
    guesses = pd.Series(np.random.default_rng(1).random(len(test)), test, name="probability")
    output = final(folder, guesses, *options)
    comparison = content(folder)["final"][0]["comparison"]
    assert comparison["constant"]["threshold"] == comparison["rule"]["threshold"] == threshold
    assert "beats the constant" not in output


def test_the_baseline_and_its_controls_are_all_tuned(folder):
    assert open_test_set(folder).settings["threshold"] == content(folder)["baselines"]["threshold"]
    assert content(folder)["final"][0]["comparison"]["constant"]["threshold"] == 0


def test_the_same_model_is_no_second_opening_whatever_validation_says(folder):
    test, held = part(folder, "test"), part(folder, "validation")
    with pytest.raises(ValueError, match="cover some validation documents, but lack"):
        open_test_set(folder, MINE[test.union(held[:9])])
    first = open_test_set(folder, MINE[test])
    for ids in (test.union(held), test.union(held[:9])):
        again = open_test_set(folder, MINE[ids].to_dict())
        assert (again.replayed, again.settings) == (True, first.settings)
    with pytest.raises(AlreadyOpenedError):
        open_test_set(folder, MINE[test], threshold=0.3)
    with pytest.raises(AlreadyOpenedError):
        open_test_set(folder, 1 - MINE[test])


def test_a_folder_without_validation_labels_asks_before_it_spends_an_opening(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "folder_v3", tmp_path / "study")
    state = json.loads(gzip.decompress((folder / "sealed/state.json.gz").read_bytes()))
    parts = pd.Series(state["assignment"]["part"], state["assignment"]["document"])
    guesses = pd.Series(0.4, parts.index[parts != "train"])
    with pytest.raises(ValueError, match=r"kept no validation labels.*Run `report`"):
        open_test_set(folder, guesses, reuse="another model")
    assert open_test_set(folder, guesses, threshold=0.3, reuse="another model").opening == 2
    assert content(folder)["final"][1]["comparison"]["constant"]["threshold"] == 0.3


def test_the_terminal_withholds_what_the_page_does(tmp_path):
    labels = pd.Series(np.arange(100) < 5, IDS[:100], name="label").astype(int)
    write_report(labels.reset_index(), tmp_path / "study")
    parts = pd.read_csv(tmp_path / "study/split.csv").set_index("document")["part"]
    output = final(tmp_path / "study", (0.1 + 0.8 * labels[parts == "test"]).rename("probability"))
    assert "auroc –" in " ".join(output.split())
    assert "1.000" not in output
    # One positive gives the difference in cross-entropy no interval, and so no verdict either way.
    assert "the constant" not in output


def test_a_withheld_interval_is_stored_and_shown_as_its_estimate_alone(tmp_path):
    scores = {"auroc": Interval(0.9, math.nan, math.nan), "recall": Interval(1, 1, 1)}
    result = SealedRecord({"a": 1}, tmp_path / "record.json").open({"a": 0.5}, lambda: scores)
    for one in (result, *read_results(tmp_path / "record.json")):
        assert repr(one).splitlines()[-2:] == ["auroc   0.900 (no interval)", "recall  1.000 (no interval)"]
        assert one.to_dict()["scores"]["auroc"]["low"] is None


def test_one_annotator_is_judged_by_the_planned_votes_alone():
    planned = VOTES[~VOTES["from_review"]]
    assert held_out_annotator(VOTES, MINE) == held_out_annotator(planned, MINE)
