"""The baseline for three or more classes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, log_loss
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score

from helpers.data.votes import binarise
from helpers.evaluation.intervals import bootstrap
from helpers.evaluation.metrics import cross_entropy, standard_scores
from helpers.labels.targets import document_metadata, hard_targets, soft_targets
from helpers.models import class_baseline
from helpers.models.baseline import fit_baseline
from helpers.models.class_baseline import ClassBaseline
from helpers.models.softmax import class_shares, softmax

SCALE = ["awful", "poor", "fair", "good", "great"]
WORDS = [f"{first}{vowel}{last}" for first in "bdklm" for vowel in "aeiou" for last in "nt"]


def reviews(count, seed, *, ordered=True, classes=SCALE):
    """Synthetic votes, with no annotators: each word has a value, and raters see a text's sum with noise."""
    rng, values = np.random.default_rng(seed), np.linspace(-1, 1, len(WORDS))
    words = rng.integers(len(WORDS), size=(count, 4))
    seen = values[words].sum(axis=1, keepdims=True) + rng.normal(0, 0.4, (count, 4))
    codes = np.digitize(seen.ravel(), np.linspace(-1.2, 1.2, len(classes) - 1))
    return pd.DataFrame(
        {
            "document": np.repeat([f"{seed}-{number}" for number in range(count)], 4),
            "text": np.repeat([" ".join(WORDS[word] for word in row) for row in words], 4),
            "label": pd.Categorical.from_codes(codes, classes, ordered=ordered),
        }
    )


TRAIN, VALIDATION, TEST = reviews(150, 0), reviews(100, 1), reviews(300, 2)
TEXTS = document_metadata(TEST)["text"]


def loss(model):
    return cross_entropy(soft_targets(TEST), pd.DataFrame(model.predict_proba(TEXTS), columns=model.classes_))


def relabelled(change, **options):
    return fit_baseline(
        *(part.assign(label=change(part["label"])) for part in (TRAIN, VALIDATION)), **options
    )


@pytest.fixture(scope="module")
def model():
    return fit_baseline(TRAIN, VALIDATION)


@pytest.fixture(scope="module")
def unordered():
    return relabelled(lambda labels: labels.cat.as_unordered())


def by_name(model):
    return pd.DataFrame(model.predict_proba(TEXTS), columns=model.classes_)[SCALE]


@pytest.mark.parametrize("plain", [False, True])
def test_scikit_learn_scores_it_alike_whatever_the_classes_are_called(model, plain):
    def scores(fitted, names):
        labels = hard_targets(TEST).cat.rename_categories(names)[:100]
        X, y = TEXTS[:100], labels.tolist() if plain else labels
        held_out = cross_val_predict(fitted, X, labels, cv=KFold(2), method="predict_proba")
        return [
            *(get_scorer(name)(fitted, X, y) for name in ("neg_log_loss", "roc_auc_ovr", "top_k_accuracy")),
            *cross_val_score(fitted, X, y, cv=KFold(2), scoring="neg_log_loss"),
            log_loss(y, held_out),
        ]

    lettered = relabelled(lambda labels: labels.cat.rename_categories(list("abcde")))
    assert scores(model, SCALE) == pytest.approx(scores(lettered, list("abcde")))


def test_the_metrics_still_read_its_array_by_class(model):
    p, named, soft = model.predict_proba(TEXTS), by_name(model), soft_targets(TEST)
    assert standard_scores(hard_targets(TEST), p, soft=soft) == standard_scores(
        hard_targets(TEST), named, soft=soft
    )
    expected = cross_entropy(soft, named)
    for same in (p, (p + p) / 2, p[:, :], pickle.loads(pickle.dumps(p)), p[:, list(model.order)]):
        assert cross_entropy(soft, same) == cross_entropy(soft.to_numpy(), same) == pytest.approx(expected)
    assert bootstrap(cross_entropy, soft, p, resamples=5) == bootstrap(
        cross_entropy, soft, named, resamples=5
    )
    assert type(p.max()) is np.float64


def test_it_predicts_every_class_in_sorted_order(model):
    assert model.classes_.tolist() == sorted(SCALE)
    assert model.predict(["ban bat ben bet", "mun mut mon mot"]).tolist() == ["awful", "great"]
    assert model.predict_proba(["", "unseen 😀"]).sum(axis=1) == pytest.approx([1, 1])
    assert model.predict_proba([]).shape == (0, 5)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(TEXTS), model.predict_proba(TEXTS)
    )


def test_the_text_the_order_and_the_calibration_each_help(model, unordered):
    constant = np.tile(class_shares(soft_targets(TRAIN)), (len(TEXTS), 1))
    assert loss(model) < loss(unordered) - 0.02 < cross_entropy(soft_targets(TEST), constant) - 0.3
    texts, shares = document_metadata(TRAIN)["text"], soft_targets(TRAIN)
    assert loss(model) < loss(clone(model).set_params(calibration=None).fit(texts, shares))


def test_a_clone_refits_to_the_same_model(model):
    again = clone(model).fit(document_metadata(TRAIN)["text"], soft_targets(TRAIN))
    np.testing.assert_allclose(again.predict_proba(TEXTS), model.predict_proba(TEXTS))


def test_hard_targets_are_the_median_in_both_parts():
    def medians(votes):
        return document_metadata(votes).assign(label=hard_targets(votes)).reset_index()

    hard, expected = (
        fit_baseline(TRAIN, VALIDATION, targets="hard"),
        fit_baseline(medians(TRAIN), medians(VALIDATION)),
    )
    np.testing.assert_allclose(hard.predict_proba(TEXTS), expected.predict_proba(TEXTS))


def test_reversing_a_scale_or_shuffling_classes_and_rows_changes_nothing(model, unordered):
    backwards = relabelled(lambda labels: labels.cat.reorder_categories(SCALE[::-1]))
    np.testing.assert_allclose(by_name(backwards), by_name(model), atol=1e-3)
    order = [3, 0, 4, 2, 1]
    shuffled = TRAIN["label"].cat.reorder_categories([SCALE[i] for i in order], ordered=False)
    other = fit_baseline(TRAIN.assign(label=shuffled)[::-1], VALIDATION)
    np.testing.assert_allclose(by_name(other), by_name(unordered), atol=1e-3)


@pytest.mark.parametrize("ordered", [True, False])
def test_a_class_may_be_unused_or_absent_from_either_part(ordered):
    train = TRAIN[TRAIN["label"] != "fair"]
    train = train.assign(label=train["label"].cat.set_categories([*SCALE, "sublime"], ordered=ordered))
    validation = VALIDATION[VALIDATION["label"].isin(["fair", "great"])]
    fitted = fit_baseline(train, validation.assign(label=validation["label"].cat.remove_unused_categories()))
    means = dict(zip(fitted.classes_, fitted.predict_proba(TEXTS).mean(axis=0), strict=True))
    assert 0 < means["sublime"] < 0.01 < means["awful"]
    assert means["fair"] > means["sublime"]


@pytest.mark.parametrize("ordered", [True, False])
def test_a_hundred_classes_keep_a_bounded_number_of_weights(ordered, monkeypatch):
    monkeypatch.setattr(class_baseline, "_MAX_WEIGHTS", 1000)
    fitted = fit_baseline(*(reviews(40, seed, ordered=ordered, classes=range(100)) for seed in (0, 1)))
    assert fitted._weights.size == 2000
    assert fitted.predict_proba(TEXTS).min() > 0


def test_one_document_is_enough_to_validate_on():
    assert loss(fit_baseline(TRAIN, VALIDATION[:4])) < 1.3


def test_its_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(1, size=(50, 4)), rng.integers(3, size=50)
    W, b = class_baseline._Regression(X, np.eye(3)[y], np.zeros(3), np.eye(3)).fit(5, 200)
    centred = np.column_stack([X - X.mean(axis=0), np.full(50, class_baseline._BIAS_COLUMN)])
    peer = LogisticRegression(C=1 / 5, fit_intercept=False, tol=1e-9).fit(centred, y)
    np.testing.assert_allclose(softmax(X @ W + b), peer.predict_proba(centred), atol=1e-5)


def test_texts_that_say_nothing_get_strong_penalties_and_little_weight(model):
    rng = np.random.default_rng(0)
    noise = relabelled(lambda labels: labels.array[np.repeat(rng.permutation(len(labels) // 4) * 4, 4)])
    assert max(noise.C) <= 1 < max(model.C)
    assert sum(noise.blend) < 0.9
    assert min(noise.blend + model.blend) >= 0


def test_calibration_undoes_overconfidence():
    logits = np.random.default_rng(0).normal(size=(3000, 4))
    shares, inputs = softmax(logits), class_baseline._calibration_inputs(3 * logits)
    corrected = 3 * logits + inputs @ class_baseline._calibrate(3 * logits, shares, np.eye(4))
    assert np.abs(softmax(corrected) - shares).mean() < np.abs(softmax(3 * logits) - shares).mean() / 3


@pytest.mark.parametrize("ordered", [True, False])
def test_only_on_a_scale_does_a_word_of_one_end_stand_out_more_than_a_word_of_the_middle(ordered):
    problem = class_baseline._Problem(["a", "b", "c"] * 9, [1, 2, 3] * 9, ordered)
    end, middle, _ = problem.X[:3] @ problem.view_scales()[2]
    assert end > middle * 1.01 if ordered else end == pytest.approx(middle)


def test_the_constant_gives_no_class_a_share_of_zero():
    assert class_shares([[1, 0, 0], [0.5, 0.5, 0]]) == pytest.approx([11 / 18, 5 / 18, 2 / 18])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: fit_baseline(TRAIN[TRAIN["label"] == "good"], VALIDATION),
            "Every training target is 'good'",
        ),
        (
            lambda: fit_baseline(TRAIN, binarise(VALIDATION, ["good"])),
            "In validation: The label 0 is not among",
        ),
        (lambda: fit_baseline(binarise(TRAIN, ["good"]), VALIDATION), "In validation: .* binarise"),
        (
            lambda: fit_baseline(TRAIN, VALIDATION.drop(columns="label")),
            "In validation: .* no column 'label'",
        ),
        (lambda: ClassBaseline().fit(["a", "b"], ["x", None]), r"y\[1\] is missing"),
        (lambda: ClassBaseline().fit(["a", "b"], ["x", "y", "z"]), "same length"),
        (lambda: ClassBaseline(calibration=np.eye(3)).fit(list("abc"), list("xyz")), r"shape \(7, 3\)"),
        (lambda: ClassBaseline(order=(1, 2, 0)).fit(list("ab"), list("xy")), "lists every class in order"),
        (lambda: ClassBaseline().predict_proba(["a"]), "not fitted"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.fixture(scope="module")
def twenty_classes():
    """Each text has its class's keyword among words that say nothing."""
    rng = np.random.default_rng(0)
    keywords = ["".join(rng.choice(list("abcdefghij"), 6)) for _ in range(20)]
    label = np.tile(np.arange(20), 12)
    texts = [f"{keywords[one]} {' '.join(rng.choice(['so', 'it', 'was', 'the'], 3))}" for one in label]
    votes = pd.DataFrame({"document": range(240), "text": texts, "label": pd.Categorical(label)})
    return votes[:120], votes[120:180], votes[180:]


def test_many_classes_are_learnt_and_a_refit_in_any_order_is_the_same_model(twenty_classes):
    train, validation, test = twenty_classes
    fitted = fit_baseline(train, validation)
    assert fitted.predict(test["text"]).tolist() == test["label"].tolist()
    again = clone(fitted).fit(train["text"][::-1], train["label"][::-1])
    assert again.predict_proba(test["text"]) == pytest.approx(fitted.predict_proba(test["text"]), abs=1e-8)
