"""A baseline as a file, and the words that weigh most with it."""

import io
import json
import pickle
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from helpers import fit_baseline, load_model
from helpers.models import _views
from helpers.models.baseline import TextBaseline
from helpers.models.class_baseline import ClassBaseline
from helpers.models.stored import StoredModel
from helpers.models.words import top_words

STORED = Path(__file__).parent / "model_v1"
CUES = ["awful", "FINE", "极"]
FILLER = ["the", "bus", "was", "late", "today", "and", "tea"]
TASKS = {"two": [0, 1], "classes": ["ant", "bee", "cat"], "scale": [-1, 0, 1]}
TEXTS = ["the tea was awful", "FINE, thanks!", "极 好 👍🏽", "Ẹ kú àárọ̀", ""]


def votes(task, documents):
    classes = TASKS[task]
    codes = [n % len(classes) for n in documents]
    texts = [f"{FILLER[n % 7]} {CUES[c]} {FILLER[n % 5]}" for n, c in zip(documents, codes, strict=True)]
    labels = codes if task == "two" else pd.Categorical.from_codes(codes, classes, task == "scale")
    return pd.DataFrame({"document": documents, "text": texts, "label": labels})


@cache
def fitted(task):
    return fit_baseline(votes(task, range(42)), votes(task, range(42, 60)))


def rewritten(tmp_path, change):
    with ZipFile(STORED / "scale.npz") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(tmp_path / "model.npz", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return tmp_path / "model.npz"


def about(**changes):
    return lambda members: members.update(
        {"about.json": json.dumps(json.loads(members["about.json"]) | changes)}
    )


def array(name, values):
    np.save(file := io.BytesIO(), values)
    return lambda members: members.update({f"{name}.npy": file.getvalue()})


@pytest.mark.parametrize("task", TASKS)
def test_a_loaded_model_gives_the_very_same_probabilities(task, tmp_path):
    model = StoredModel(fitted(task), threshold=0.3)
    model.save(tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert (loaded.predict_proba(TEXTS) == fitted(task).predict_proba(TEXTS)).all()
    assert loaded.classes_.tolist() == TASKS[task]
    assert loaded.predict(CUES[:2]).tolist() == TASKS[task][:2]
    assert loaded.encode() == model.encode()
    assert clone(loaded.baseline).C == fitted(task).C


def test_a_stored_model_keeps_the_order_of_the_votes_classes(tmp_path):
    scale, texts = ["low", "mid", "high"], ["awful", "so so", "superb"] * 4
    baseline = ClassBaseline(ordered=True).fit(texts, pd.Categorical(scale * 4, scale))
    StoredModel(baseline).save(tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert loaded.classes_.tolist() == loaded.predict(texts[:3]).tolist() == scale
    assert loaded.predict_proba(texts[:3]).argmax(axis=1).tolist() == [0, 1, 2]
    assert loaded.baseline.classes_.tolist() == sorted(scale)
    assert loaded.baseline.predict(texts[:3]).tolist() == scale


@pytest.mark.parametrize("task", TASKS)
def test_version_1_still_gives_what_it_gave(task):
    expected = json.loads((STORED / "expected.json").read_bytes())
    model = load_model(STORED / f"{task}.npz")
    assert model.predict_proba(expected["texts"]) == pytest.approx(np.array(expected[task]), abs=1e-12)
    assert model.top_words.groupby("class")["word"].first().tolist() == CUES[: len(TASKS[task])]


def test_the_threshold_and_the_limit_on_length_are_applied():
    p = fitted("two").predict_proba(["awful"])[0, 1]
    assert StoredModel(fitted("two"), threshold=p).predict(["awful"]).tolist() == [1]
    assert StoredModel(fitted("two"), longest_text=5).predict_proba(["awful FINE"])[0, 1] == p


def test_batches_make_no_difference(monkeypatch):
    whole = fitted("scale").predict_proba(TEXTS)
    monkeypatch.setattr(_views, "_BATCH_CHARACTERS", 20)
    assert (fitted("scale").predict_proba(TEXTS) == whole).all()


def test_only_a_fitted_baseline_with_a_threshold_is_stored():
    with pytest.raises(ValueError, match="fitted baseline"):
        StoredModel(TextBaseline())
    with pytest.raises(ValueError, match="threshold"):
        StoredModel(fitted("two"), threshold=None)


@pytest.mark.parametrize(
    "change",
    [
        about(format="another program's"),
        about(version="1"),
        about(classes=[1, 2]),
        about(kind="os.system"),
        array("weights", np.zeros((3, 2))),
        array("base", np.full(3, np.nan)),
        array("base", np.array([print], dtype=object)),
        lambda members: members.pop("word_idf.npy"),
        lambda members: members.pop("about.json"),
    ],
)
def test_wrong_contents_are_called_damaged(change, tmp_path):
    with pytest.raises(ValueError, match=r"model\.npz is damaged"):
        load_model(rewritten(tmp_path, change))


def test_cut_flipped_and_pickled_files_are_called_damaged(tmp_path):
    whole, path = (STORED / "two.npz").read_bytes(), tmp_path / "model.npz"
    flipped = whole[:300] + bytes([whole[300] ^ 1]) + whole[301:]
    for content in (b"", whole[:-100], flipped, pickle.dumps(fitted("two"))):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="is damaged"):
            load_model(path)


def test_a_newer_version_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ValueError, match=r"version 2 .* Upgrade"):
        load_model(rewritten(tmp_path, about(version=2, kind="SomethingNew")))


@pytest.mark.parametrize("task", TASKS)
def test_each_class_has_its_cue_first_in_its_usual_spelling(task):
    table = votes(task, range(35))
    words = top_words(fitted(task), [*table["text"], *table["text"], "fine", "rare"], count=2)
    first = words.groupby("class").first()
    assert first["word"].tolist() == CUES[: len(TASKS[task])]
    assert first["texts"].iloc[1] == table["text"].str.contains("FINE").sum() + 1
    assert (first["weight"] > 1).all()
    assert words["class"].value_counts().max() <= 2


def test_no_word_is_offered_when_none_recurs():
    assert top_words(fitted("two"), ["awful", "awful", "awful", "FINE"]).empty
