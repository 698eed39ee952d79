"""A tied document counts in equal parts for each tied class, as a weighted row does in scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from helpers.evaluation import metrics
from helpers.evaluation.intervals import bootstrap, score_intervals
from helpers.evaluation.slices import slice_scores
from helpers.evaluation.thresholds import best_f1_threshold

STARS = [1, 2, 4, 8]


def weighted_rows(shares):
    documents, classes = np.nonzero(shares)
    return documents, classes, shares[documents, classes]


@pytest.fixture(params=[0, 1, 2])
def two(request):
    rng = np.random.default_rng(request.param)
    p = rng.random(60).round(1)
    return rng.binomial(2, p) / 2, p


@pytest.fixture(params=[0, 1, 2])
def several(request):
    rng = np.random.default_rng(request.param)
    p = rng.dirichlet(np.ones(len(STARS)), 60)
    counts = rng.multinomial(3, p)
    leading = counts == counts.max(axis=1, keepdims=True)
    columns = pd.CategoricalIndex(STARS, ordered=True)
    return pd.DataFrame(leading / leading.sum(axis=1, keepdims=True), columns=columns), p


def test_two_classes_match_scikit_learn(two):
    labels, p = two
    rows, y, weight = weighted_rows(np.column_stack([1 - labels, labels]))
    expected = {
        "precision": sk.precision_score(y, p[rows] >= 0.5, sample_weight=weight),
        "recall": sk.recall_score(y, p[rows] >= 0.5, sample_weight=weight),
        "f1": sk.f1_score(y, p[rows] >= 0.5, sample_weight=weight),
        "average_precision": sk.average_precision_score(y, p[rows], sample_weight=weight),
        "auroc": sk.roc_auc_score(y, p[rows], sample_weight=weight),
    }
    intervals = score_intervals(labels, p, resamples=20)
    for name, value in expected.items():
        assert getattr(metrics, name)(labels, p) == pytest.approx(value)
        assert intervals[name].estimate == pytest.approx(value)
    confusion = sk.confusion_matrix(y, p[rows] >= 0.5, sample_weight=weight)
    assert metrics.confusion_table(labels, p).to_numpy() == pytest.approx(confusion)
    whole = slice_scores(labels, p, pd.DataFrame({"all": np.zeros(len(p))})).iloc[0]
    assert [whole["false_positives"], whole["false_negatives"]] == [confusion[0, 1], confusion[1, 0]]


def test_the_best_threshold_counts_half_of_each_tie(two):
    labels, p = two
    rows, y, weight = weighted_rows(np.column_stack([1 - labels, labels]))
    f1, threshold = max((sk.f1_score(y, p[rows] >= t, sample_weight=weight), t) for t in np.unique(p))
    point = best_f1_threshold(labels, p)
    assert (point.f1, point.threshold) == pytest.approx((f1, threshold))


def test_several_classes_match_scikit_learn(several):
    labels, p = several
    rows, y, weight = weighted_rows(labels.to_numpy())
    predicted, stars = p.argmax(axis=1)[rows], np.array(STARS)
    medians = stars[(p.cumsum(axis=1) < 0.5).sum(axis=1)][rows]
    expected = {
        "accuracy": sk.accuracy_score(y, predicted, sample_weight=weight),
        "macro_f1": sk.f1_score(y, predicted, average="macro", sample_weight=weight),
        "mean_absolute_error": sk.mean_absolute_error(stars[y], medians, sample_weight=weight),
    }
    named = pd.DataFrame(p, columns=list(map(str, STARS))).iloc[:, ::-1]
    scores = metrics.standard_scores(labels, named)
    for name, value in expected.items():
        assert getattr(metrics, name)(labels, p) == pytest.approx(value)
        assert scores[name] == pytest.approx(value)
    confusion = sk.confusion_matrix(y, predicted, sample_weight=weight)
    assert metrics.confusion_table(labels, p).to_numpy() == pytest.approx(confusion)
    by_class = sk.precision_recall_fscore_support(y, predicted, sample_weight=weight)
    ours = metrics.class_scores(labels, p)[["precision", "recall", "f1", "documents"]]
    np.testing.assert_allclose(ours.T, by_class)


def test_a_bootstrap_keeps_the_scale(several):
    labels, p = several
    named = pd.DataFrame(p, columns=STARS).iloc[:, ::-1]
    interval = bootstrap(metrics.mean_absolute_error, labels, named, resamples=20)
    assert interval.low < interval.estimate == metrics.mean_absolute_error(labels, p) < interval.high


def test_classes_with_no_order_have_no_distance(several):
    labels, p = several
    assert "mean_absolute_error" not in metrics.standard_scores(labels.set_axis(STARS, axis=1), p)


@pytest.mark.parametrize("score", [metrics.f1, metrics.auroc, metrics.accuracy, best_f1_threshold])
def test_a_vote_share_is_no_label(score):
    with pytest.raises(ValueError, match=r"labels\[1\] is 0.75.*0.5 for a tie"):
        score([0, 0.75, 1], [0.1, 0.6, 0.9])


def test_a_row_of_vote_shares_is_no_label():
    shares = np.array([[0.5, 0, 0.5], [0.6, 0.4, 0]])
    with pytest.raises(ValueError, match=r"Row 1 of labels is \[0.6, 0.4, 0.0\].*majority_shares"):
        metrics.accuracy(shares, shares)
