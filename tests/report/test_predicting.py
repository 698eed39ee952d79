"""`split-decisions predict`, and which model a folder stores."""

import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers import load_model
from helpers.cli.main import app
from helpers.data.reading import texts
from helpers.models import baseline
from helpers.report._store.state import MODEL, STATE, read_state
from helpers.report.folder import open_test_set, write_report

OLD = Path(__file__).parent / "folder_v1"
VOTES = pd.read_csv(OLD / "synthetic_votes.csv", dtype={"document": str})
OUT = Path("out")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.txt").write_text("Oh good, more rain.\n=SUM(A1)\n")


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    write_report(VOTES, folder := tmp_path_factory.mktemp("reported"))
    return folder


@pytest.fixture
def folder(reported):
    return Path(shutil.copytree(reported, OUT))


def run(command):
    return CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)


def predict():
    return run("predict out new.txt --out p.csv").output


def fit_otherwise(monkeypatch):
    """As a later release might."""
    monkeypatch.setattr(baseline, "_C_GRID", (0.5,))


def page():
    return " ".join((OUT / "report.html").read_text().split())


def test_predictions_have_the_frozen_probabilities_and_threshold(folder):
    result = run("predict out out/parts/test.jsonl --out p.csv")
    table, state = (
        pd.read_csv("p.csv", converters={"document": str, "probability": float}),
        read_state(folder),
    )
    assert table.columns.tolist() == ["document", "probability", "label"]
    assert table["document"].tolist() == state.test["document"]
    assert table["probability"].tolist() == state.baseline["probabilities"]
    assert table["label"].tolist() == (table["probability"] >= state.baseline["threshold"]).tolist()
    assert "(100%)" in result.stderr
    assert "The test set is sealed" in result.stdout


def test_final_knows_those_predictions_for_the_baselines(folder):
    run("predict out out/parts/test.jsonl --out p.xlsx")
    assert run("final out --predictions p.xlsx").exit_code == 0
    assert open_test_set(folder).replayed
    assert "This is the model that the report's final result scored" in predict()


@pytest.mark.parametrize(("classes", "ordered"), [(["label", "=b", "document"], False), ([-1, 0, 1], True)])
def test_several_classes_get_a_column_each_which_final_reads(classes, ordered):
    codes = pd.factorize(VOTES["document"])[0] % 3
    cues = np.array([" ZEBRA", " <yak>", " xylo"])[codes]
    labels = pd.Categorical.from_codes(codes, classes, ordered)
    report = write_report(VOTES.assign(label=labels, text=VOTES["text"] + cues), OUT)
    run("predict out out/parts/test.jsonl --out p.csv")
    run("predict out out/parts/test.jsonl --out p.jsonl")
    table = pd.read_json("p.jsonl", lines=True)
    headers = ["-1", "0", "1"] if ordered else ["label (class)", "=b", "document (class)"]
    assert table.columns.tolist() == ["document", *headers, "label"]
    assert table["label"].tolist() == [classes[j] for j in table[headers].to_numpy().argmax(axis=1)]
    assert open_test_set(OUT, "p.csv").scores["accuracy"].estimate > 0.9
    assert open_test_set(OUT).replayed
    words = [one["word"] for one in report["baselines"]["top_words"] if one["class"] == classes[0]]
    assert words[0] == "ZEBRA"  # The shortcut shows.
    assert load_model(OUT).top_words.to_dict("records") == report["baselines"]["top_words"]
    assert "ZEBRA</bdi></b>" in page()


def test_a_fault_late_in_the_file_leaves_the_earlier_output(folder, monkeypatch):
    monkeypatch.setattr(texts, "_ROWS", 1)
    predict()
    before = Path("p.csv").read_bytes()
    assert b'"\'=SUM(A1)"' in before
    Path("bad.csv").write_text("id,text\n1,so\n2,so\n,so\n")
    assert "row 4" in run("predict out bad.csv --out p.csv").stderr
    assert Path("p.csv").read_bytes() == before


@pytest.mark.parametrize("out", ["new.csv", "out/split.csv", "out/parts/train.jsonl"])
def test_no_input_and_no_table_of_the_report_is_overwritten(folder, out):
    Path("new.csv").write_text("text\nso\n")
    assert "one of the inputs" in run(f"predict out new.csv --out {out}").stderr


def test_the_votes_and_the_queue_are_safe_however_the_model_is_named():
    votes = Path(shutil.copy(OLD / "synthetic_votes.csv", "votes.csv")).read_bytes()
    assert run("report votes.csv --out out").exit_code == 0
    for model in ("out", f"out/{MODEL}"):
        for out in ("votes.csv", "out/review.csv"):
            assert "one of the inputs" in run(f"predict {model} new.txt --out {out}").stderr
        assert run(f"predict {model} new.txt --out out/reviews-predicted.csv").exit_code == 0
    assert Path("votes.csv").read_bytes() == votes


def test_a_question_about_the_file_shows_whole_commands(folder):
    Path("new.csv").write_text("id,first,second\n1,This is one long sentence,And here is another one\n")
    assert "predict out new.csv --text second --out p.csv" in run("predict out new.csv --out p.csv").stderr


def test_a_folder_without_its_own_model_says_what_to_do(folder):
    shutil.copy(Path(__file__).parents[1] / "models/model_v1/two.npz", folder / MODEL)
    assert "is not the model that this report stored" in predict()
    assert run(f"predict out/{MODEL} new.txt --out p.csv").exit_code == 0
    (folder / MODEL).unlink()
    assert "is missing" in predict()
    assert "holds no model" in run("predict nowhere new.txt --out p.csv").stderr
    write_report(VOTES.drop(columns="text"), "untexted")
    assert "no text to learn from" in run("predict untexted new.txt --out p.csv").stderr


def test_an_earlier_releases_folder_gains_a_model_and_keeps_its_result(monkeypatch):
    shutil.copytree(OLD / "sealed", OUT / "sealed")
    record, seed = (OUT / "sealed/record.json").read_bytes(), read_state(OUT).origin["seed"]
    assert "earlier release" in predict()
    assert f"--seed {seed}" in predict()
    fit_otherwise(monkeypatch)
    write_report(VOTES, OUT, seed=seed)
    assert "test score is not a score of this model" in predict()
    assert "test score is not a score of this model" in page()
    assert open_test_set(OUT).replayed
    assert (OUT / "sealed/record.json").read_bytes() == record


def test_a_refit_that_gives_the_scored_predictions_is_the_scored_model(folder):
    open_test_set(folder)
    state = read_state(folder)
    (folder / STATE).write_bytes(replace(state, report=state.report | {"stored_model": None}).encode())
    (folder / MODEL).unlink()
    write_report(VOTES, folder)
    assert "This is the model that the report's final result scored" in predict()


def test_a_scored_model_outlives_a_refit_and_is_set_aside_when_the_votes_change(folder, monkeypatch):
    open_test_set(folder)
    scored = (folder / MODEL).read_bytes()
    fit_otherwise(monkeypatch)
    write_report(VOTES, folder)
    assert (folder / MODEL).read_bytes() == scored
    assert "came out differently" in page()
    for line in (folder / "parts/train.jsonl").read_text().splitlines()[:2]:
        flipped = VOTES["label"] ^ (VOTES["document"] == json.loads(line)["document"])
        write_report(VOTES.assign(label=flipped), folder)
        assert (
            (folder / "baseline-model-opening-1.npz").read_bytes() == scored != (folder / MODEL).read_bytes()
        )
    assert "not a score of this model, but of an earlier baseline" in predict()
    assert "baseline-model-opening-1.npz" in page()
