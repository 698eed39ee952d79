"""The four models, their comparison and the remedies, on votes whose pattern is known."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer

from helpers.data.simulate import Annotator, simulate
from helpers.models import multi_annotator
from helpers.models.annotator_heads import cluster_annotators, keep_prolific
from helpers.models.annotator_intercepts import InterceptModel
from helpers.models.architecture_comparison import compare_architectures, score_annotator_model
from helpers.models.multi_annotator import ARCHITECTURES, MultiAnnotatorModel, fit_features

TEXTS = ["kind", "rude", "teasing"]
WORDS = CountVectorizer(vocabulary=TEXTS).transform
PER_ANNOTATOR = ARCHITECTURES[1:]


def make_votes(annotators=3, each=2, documents=90):
    """Everyone flags "rude". Every third annotator also flags "teasing"."""
    rng = np.random.default_rng(0)
    rows = [
        (document, f"A{who}", int(text == "rude" or (text == "teasing" and who % 3 == 2)), text)
        for document, text in enumerate(TEXTS * (documents // 3))
        for who in rng.choice(annotators, each, replace=False)
    ]
    return pd.DataFrame(rows, columns=["document", "annotator", "label", "text"])


VOTES = make_votes()


def fit(architecture="multi-task", votes=VOTES, heads=None, **settings):
    return MultiAnnotatorModel(architecture, **{"features": WORDS} | settings).fit(votes, heads=heads)


@pytest.mark.parametrize("architecture", PER_ANNOTATOR)
def test_each_head_learns_its_annotator(architecture):
    model = fit(architecture)
    assert (model.predict_heads(TEXTS) > 0.5).astype(int).to_dict("list") == {
        "A0": [0, 1, 0],
        "A1": [0, 1, 0],
        "A2": [0, 1, 1],
    }
    assert model.predict(TEXTS).tolist() == [0, 1, 0]
    assert model.predict_proba(TEXTS)[:, 1] == pytest.approx([0, 1, 1 / 3], abs=0.07)
    assert score_annotator_model(model, VOTES)["individual_f1"] == 1


def test_the_papers_heads_learn_their_annotators_and_make_two_architectures_one():
    task, label = (fit(name, hidden_layer=False, steps=80) for name in ("multi-task", "multi-label"))
    assert score_annotator_model(task, VOTES)["individual_f1"] == 1
    assert np.array_equal(task.theta_, label.theta_)
    assert task.network_.size < fit().network_.size


def test_the_baseline_learns_majorities_or_shares():
    votes = make_votes(each=3)
    hard, soft = (
        fit("baseline", votes, targets=kind).predict_proba(TEXTS)[2, 1] for kind in ("hard", "soft")
    )
    assert [hard, soft] == pytest.approx([0, 1 / 3], abs=0.05)


@pytest.mark.parametrize("architecture", PER_ANNOTATOR)
def test_only_the_ensemble_keeps_one_annotators_votes_from_another(architecture):
    flipped = VOTES.assign(label=VOTES["label"].where(VOTES["annotator"] != "A2", 1 - VOTES["label"]))
    before, after = (fit(architecture, votes).predict_heads(TEXTS)["A0"] for votes in (VOTES, flipped))
    assert np.allclose(before, after) == (architecture == "ensemble")


def test_class_weights_move_an_uninformed_head_to_a_half():
    plain, weighted = (
        fit(features=lambda texts: np.zeros((len(texts), 1)), class_weights=flag, steps=100).predict_heads(
            ["a"]
        )
        for flag in (False, True)
    )
    assert np.allclose(plain.iloc[0], VOTES.groupby("annotator")["label"].mean(), atol=0.02)
    assert np.allclose(weighted, 0.5, atol=0.02)


def test_votes_are_predicted_in_their_own_order_across_batches(monkeypatch):
    model = fit()
    table = model.predict_heads(TEXTS).set_axis(TEXTS).assign(new=model.predict_proba(TEXTS)[:, 1])
    votes = VOTES.replace({"annotator": {"A1": "new"}}).sample(frac=1, random_state=0)
    monkeypatch.setattr(multi_annotator, "_BATCH", 7)
    predicted = model.predict_votes(votes)
    assert predicted.index.equals(votes.index)
    assert np.allclose(predicted, [table.loc[vote.text, vote.annotator] for vote in votes.itertuples()])


def test_a_shared_head_counts_for_each_of_its_annotators():
    model = fit(heads={"A0": "most", "A1": "most", "A2": "few"})
    heads = model.predict_heads(TEXTS)
    assert np.allclose(model.predict_proba(TEXTS)[:, 1], (2 * heads["most"] + heads["few"]) / 3)
    assert model.predict(["teasing"]).tolist() == [0]


@pytest.mark.parametrize(("heads", "expected"), [([0.1, 0.6], 0), ([0.4, 0.9], 1), ([0.0, 0.6, 0.6], 1)])
def test_the_mean_probability_decides_only_a_tie_of_heads(heads, expected, monkeypatch):
    model = fit(votes=make_votes(annotators=len(heads)))
    monkeypatch.setattr(model, "_run", lambda X: np.array([heads]))
    assert model.predict(["teasing"]).tolist() == [expected]


def test_majority_f1_counts_a_tie_as_half_of_each_class():
    votes = pd.DataFrame(
        {"document": [0, 0, 1, 1], "annotator": ["A0", "A1"] * 2, "label": [1, 1, 0, 1], "text": "rude"}
    )
    assert score_annotator_model(fit(), votes)["majority_f1"] == pytest.approx(2 * 1.5 / (1.5 + 2))


def test_the_defaults_train_long_enough_to_learn_who_flags_what():
    topics = [["trains", "roads", "flights"]] * 3 + [["water", "electricity", "internet"]] * 2
    panel = [Annotator(perspective=dict.fromkeys(own, 2.5)) for own in topics]
    votes = simulate(2500, seed=0, annotators=panel, votes_per_document=3).votes
    train, held_out = votes[votes["document"] <= 2000], votes[votes["document"] > 2000]
    transform = cache(fit_features(train))

    def loss(**settings):
        model = MultiAnnotatorModel(features=lambda texts: transform(tuple(texts)), **settings).fit(train)
        return score_annotator_model(model, held_out)["individual_loss"]

    assert loss() < min(loss(steps=40, l2=l2) for l2 in (0.002, 0.003, 0.006)) - 0.015


def test_dropout_samples_vary_but_repeat_and_ignore_other_texts():
    model = fit()
    samples = model.sample_proba(TEXTS, passes=20)
    assert samples.shape == (3, 20)
    assert (samples.std(axis=1) > 0).all()
    assert np.allclose(model.sample_proba(TEXTS[2:], passes=20), samples[2:])


def test_the_seed_decides_the_model():
    assert np.array_equal(fit(seed=1).theta_, fit(seed=1).theta_)
    assert not np.allclose(fit(seed=1).theta_, fit(seed=2).theta_)


def test_default_features_survive_pickling():
    model = pickle.loads(pickle.dumps(MultiAnnotatorModel().fit(VOTES)))
    assert model.predict(["so rude", "so kind"]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"architecture": "multitask"}, "Choose from"),
        ({"hidden": 0}, "hidden is 0"),
        ({"steps": 2.5}, "steps is 2.5"),
        ({"dropout": 1}, "below 1"),
        ({"l2": -1}, "l2 is -1"),
        ({"learning_rate": 0}, "learning_rate is 0"),
        ({"targets": "mean"}, "targets is 'mean'"),
        ({"features": "tfidf"}, "must be a function"),
        ({"features": lambda texts: np.ones((2, 2))}, "same length"),
        ({"heads": {"A0": 0, "A1": 0}}, "no head for annotator A2"),
        ({"votes": VOTES.drop(columns="text")}, "no column 'text'"),
        ({"votes": VOTES.assign(text=VOTES["text"].where(VOTES["document"] != 4))}, "Document 4 has no text"),
        ({"votes": VOTES.assign(label=0)}, "Every training vote is 0"),
        ({"votes": pd.concat([VOTES, VOTES[:1]])}, "more than once"),
    ],
)
def test_bad_training_input(settings, message):
    with pytest.raises(ValueError, match=message):
        fit(**settings)


@pytest.mark.parametrize(
    "use",
    [
        lambda votes: fit(votes=votes),
        lambda votes: fit("baseline", votes),
        lambda votes: fit().predict_votes(votes),
        lambda votes: score_annotator_model(fit(), votes),
        lambda votes: compare_architectures(votes, VOTES),
        lambda votes: cluster_annotators(votes, 2),
        lambda votes: InterceptModel().fit(votes),
    ],
)
def test_several_classes_and_nameless_votes_are_refused(use):
    with pytest.raises(ValueError, match=r"needs two classes.*binarise"):
        use(VOTES.assign(label=pd.Categorical(VOTES["label"], categories=[0, 1, 2])))
    with pytest.raises(ValueError, match="needs to know who voted"):
        use(VOTES.drop(columns="annotator"))


def test_bad_prediction_input():
    with pytest.raises(NotFittedError):
        MultiAnnotatorModel().predict(TEXTS)
    with pytest.raises(ValueError, match="single string"):
        fit().predict("rude")
    with pytest.raises(ValueError, match="texts is empty"):
        fit().predict([])
    with pytest.raises(ValueError, match="every pass is the same"):
        fit(dropout=0).sample_proba(TEXTS)


def test_the_comparison_scores_every_model_at_every_seed():
    runs = compare_architectures(VOTES, VOTES, seeds=[3, 4], features=WORDS).set_index(["seed", "model"])
    assert len(runs) == 10
    assert runs.loc[4].index.tolist() == ["baseline", "soft baseline", *PER_ANNOTATOR]
    alone = score_annotator_model(fit(seed=4), VOTES)
    assert runs.loc[(4, "multi-task"), list(alone)].to_dict() == pytest.approx(alone)
    assert runs.loc[4, "individual_loss"].nlargest(2).index.tolist() == ["baseline", "soft baseline"]
    with pytest.raises(ValueError, match="sets seed itself"):
        compare_architectures(VOTES, VOTES, seed=0)
    with pytest.raises(ValueError, match="seeds is empty"):
        compare_architectures(VOTES, VOTES, seeds=[])


@pytest.mark.parametrize("features", [WORDS, lambda texts: WORDS(texts).toarray(), None])
def test_clusters_find_the_camps(features):
    clusters = cluster_annotators(make_votes(annotators=30, each=3, documents=900), 2, features=features)
    assert clusters.to_dict() == {f"A{who}": int(who % 3 == 2) for who in range(30)}


def test_clusters_need_disagreement():
    with pytest.raises(ValueError, match="only 0 annotators voted on a disputed document"):
        cluster_annotators(make_votes(each=1), 2)


def test_keep_prolific():
    votes = pd.DataFrame({"document": [1, 1, 2, 3], "annotator": list("abac"), "label": [0, 1, 1, 0]})
    assert keep_prolific(votes, min_votes=2).to_numpy().tolist() == [[1, "a", 0], [2, "a", 1]]
    with pytest.raises(ValueError, match="the busiest annotator cast 2"):
        keep_prolific(votes, min_votes=3)
    with pytest.raises(ValueError, match="needs to know who voted"):
        keep_prolific(votes.drop(columns="annotator"), min_votes=1)
