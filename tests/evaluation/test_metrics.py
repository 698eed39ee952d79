import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from helpers._common.arrays import UndefinedStatisticWarning
from helpers.evaluation import metrics

# A coarse grid makes ties, and scores that equal the threshold, common.
shares = st.one_of(st.sampled_from([0.0, 0.25, 0.5, 1.0]), st.floats(0, 1))


@st.composite
def both_classes(draw):
    labels = np.array([0, 1, *draw(st.lists(st.integers(0, 1), max_size=25))])
    return labels, np.array(draw(st.lists(shares, min_size=len(labels), max_size=len(labels))))


@given(both_classes(), shares)
def test_decision_scores_match_scikit_learn(case, threshold):
    y, p = case
    threshold = min(threshold, p.max())
    expected = sk.precision_recall_fscore_support(y, p >= threshold, average="binary")[:3]
    ours = [score(y, p, threshold=threshold) for score in (metrics.precision, metrics.recall, metrics.f1)]
    assert ours == pytest.approx(expected)


@given(both_classes())
def test_ranking_scores_and_curve_match_scikit_learn(case):
    y, p = case
    assert metrics.auroc(y, p) == pytest.approx(sk.roc_auc_score(y, p))
    assert metrics.average_precision(y, p) == pytest.approx(sk.average_precision_score(y, p))
    precision, recall, thresholds = sk.precision_recall_curve(y, p)
    curve = metrics.precision_recall_curve(y, p)[::-1]
    expected = np.column_stack([thresholds, precision[:-1], recall[:-1]])
    np.testing.assert_allclose(curve[["threshold", "precision", "recall"]], expected)


@given(st.lists(st.tuples(shares, shares), min_size=1, max_size=20))
def test_cross_entropy_is_log_loss_with_each_row_split_between_the_classes(rows):
    s, p = np.array(rows).T
    expected = sk.log_loss(np.repeat([1, 0], len(s)), np.tile(p, 2), sample_weight=np.r_[s, 1 - s])
    assert metrics.cross_entropy(s, p) == pytest.approx(expected)
    assert metrics.brier(s, p) == pytest.approx(sk.mean_squared_error(s, p))


def test_calibration_matches_scikit_learn():
    rng = np.random.default_rng(0)
    p = rng.beta(1, 6, 300)
    y = rng.random(300) < p**0.5
    observed, predicted = calibration_curve(y, p, n_bins=8)
    table = metrics.calibration_table(y, p, bins=8)
    assert len(table) < 8
    np.testing.assert_allclose(table[["observed", "predicted"]].T, [observed, predicted])
    gap = np.average(abs(observed - predicted), weights=table["documents"])
    assert metrics.calibration_error(y, p, bins=8) == pytest.approx(gap)


def test_a_bin_holds_its_lower_edge_and_the_last_holds_one():
    table = metrics.calibration_table([0, 0, 1, 1], [0.0, 0.3, 0.95, 1.0])
    assert table[["low", "documents"]].to_numpy().tolist() == [[0, 1], [0.3, 1], [0.9, 2]]


def test_ranking_scores_take_logits():
    assert metrics.auroc([0, 1, 0, 1], [-30, 4, 4, 70]) == 0.875


def test_standard_scores_use_labels_for_decisions_and_shares_for_probabilities():
    y, s, p = [1, 0, 1, 0], [2 / 3, 1 / 3, 1, 0], [0.4, 0.6, 0.9, 0.1]
    expected = {name: getattr(metrics, name)(y, p, threshold=0.4) for name in ("precision", "recall", "f1")}
    expected |= {name: getattr(metrics, name)(y, p) for name in ("average_precision", "auroc")}
    expected |= {
        name: getattr(metrics, name)(s, p) for name in ("cross_entropy", "brier", "calibration_error")
    }
    assert metrics.standard_scores(y, p, soft=s, threshold=0.4) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "labels", "why"),
    [
        (metrics.precision, [0, 1], "no probability reaches"),
        (metrics.recall, [0, 0], "no label is positive"),
        (metrics.f1, [0, 0], "no label is positive and"),
        (metrics.average_precision, [0, 0], "no label is positive"),
        (metrics.auroc, [1, 1], "one class"),
    ],
)
def test_an_undefined_score_is_nan_with_a_reason(metric, labels, why):
    with pytest.warns(UndefinedStatisticWarning, match=why):
        assert math.isnan(metric(labels, [0.1, 0.2]))


@pytest.mark.parametrize(
    "metric", [metrics.f1, metrics.auroc, metrics.brier, metrics.calibration_table, metrics.standard_scores]
)
@pytest.mark.parametrize(
    ("labels", "probabilities", "message"),
    [
        ([0, 1], [0.1, np.nan], r"\[1\] is nan"),
        ([0, 1], [np.inf, 0.1], r"\[0\] is inf"),
        ([0, 2], [0.1, 0.2], r"\[1\] is 2"),
        ([0, 1], [0.1], "same length"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], "shape"),
        ([], [], "empty"),
        (pd.Series([0, 1], ["a", "b"]), pd.Series([0.9, 0.1], ["b", "a"]), "different orders"),
    ],
)
def test_bad_input_is_named(metric, labels, probabilities, message):
    with pytest.raises(ValueError, match=message):
        metric(labels, probabilities)


def test_bad_options_are_named():
    with pytest.raises(ValueError, match="threshold is nan"):
        metrics.f1([0, 1], [0.1, 0.9], threshold=math.nan)
    with pytest.raises(ValueError, match="bins is 0"):
        metrics.calibration_error([0, 1], [0.1, 0.9], bins=0)
    with pytest.raises(ValueError, match="between 0 and 1"):
        metrics.cross_entropy([0, 1], [0.1, 1.2])
