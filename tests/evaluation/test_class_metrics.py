"""Scores, intervals and slices for three or more classes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from helpers.evaluation import metrics
from helpers.evaluation.intervals import bootstrap, paired_difference, score_differences, score_intervals
from helpers.evaluation.slices import slice_scores
from helpers.evaluation.thresholds import best_f1_threshold

STARS = [1, 2, 3, 4, 5]
OF_LABELS = ["accuracy", "macro_f1", "mean_absolute_error"]
OF_SHARES = ["cross_entropy", "brier", "ranked_probability_score", "wasserstein", "calibration_error"]
seeds = st.integers(0, 10**6)
quick = settings(max_examples=15, deadline=None)


def problem(seed=0, classes=STARS, rows=60, ordered=True):
    """Labels, vote shares and probabilities that have something to do with each other."""
    rng = np.random.default_rng(seed)
    p = rng.dirichlet(np.ones(len(classes)), rows)
    shares = rng.multinomial(5, p) / 5
    labels = pd.Series(pd.Categorical.from_codes(shares.argmax(axis=1), classes, ordered=ordered))
    return labels, pd.DataFrame(shares, columns=classes), p


@quick
@given(seeds, st.sampled_from([3, 8, 60]))
def test_scores_of_labels_match_scikit_learn(seed, rows):
    labels, _, p = problem(seed, rows=rows)
    y, predicted = labels.astype(int), p.argmax(axis=1) + 1
    assert metrics.accuracy(labels, p) == pytest.approx(sk.accuracy_score(y, predicted))
    assert metrics.macro_f1(labels, p) == pytest.approx(sk.f1_score(y, predicted, average="macro"))
    assert metrics.cross_entropy(labels, p) == pytest.approx(sk.log_loss(y, p, labels=STARS))
    by_class = [sk.brier_score_loss(y == star, p[:, j], pos_label=True) for j, star in enumerate(STARS)]
    assert metrics.brier(labels, p) == pytest.approx(sum(by_class))
    assert (metrics.confusion_table(labels, p) == sk.confusion_matrix(y, predicted, labels=STARS)).all(
        axis=None
    )
    expected = sk.precision_recall_fscore_support(y, predicted, labels=STARS, zero_division=np.nan)
    table = metrics.class_scores(labels, p)
    np.testing.assert_allclose(table[["precision", "recall", "f1", "documents"]].T, expected)
    assert table["predicted"].tolist() == [np.sum(predicted == star) for star in STARS]


def test_scores_of_shares_match_scipy():
    _, soft, p = problem()
    pairs = list(zip(soft.to_numpy(), p, strict=True))
    assert metrics.cross_entropy(soft, p) == pytest.approx(
        np.mean([stats.entropy(s) + stats.entropy(s, q) for s, q in pairs])
    )
    assert metrics.wasserstein(soft, p) == pytest.approx(
        np.mean([stats.wasserstein_distance(STARS, STARS, s, q) for s, q in pairs])
    )
    assert metrics.ranked_probability_score(soft, p) == pytest.approx(
        np.mean([stats.energy_distance(STARS, STARS, s, q) ** 2 / 2 for s, q in pairs])
    )


@pytest.mark.parametrize(
    ("classes", "positions"),
    [(STARS, STARS), ([0, 0.5, 2], [0, 0.5, 2]), ([3, 2, 1], [3, 2, 1]), (["low", "mid", "high"], [0, 1, 2])],
)
def test_the_absolute_error_is_of_the_median_in_the_scales_own_units(classes, positions):
    labels, _, p = problem(classes=classes)
    medians = [stats.rv_discrete(values=(positions, row)).median() for row in p]
    expected = sk.mean_absolute_error(np.array(positions)[labels.cat.codes], medians)
    assert metrics.mean_absolute_error(labels, p) == pytest.approx(expected)


def test_ties_go_to_the_last_class_as_for_hard_targets():
    labels = pd.Categorical([4], STARS, ordered=True)
    assert metrics.accuracy(labels, [[0, 0.5, 0, 0.5, 0]]) == 1
    assert metrics.mean_absolute_error(labels, [[0.1, 0.2, 0.2, 0.3, 0.2]]) == 0
    assert metrics.mean_absolute_error(labels, [[0.17, 0.28, 0.05, 0.3, 0.2]]) == 0  # 0.5000000000000001


def test_a_certain_mistake_costs_what_it_does_with_two_classes():
    assert metrics.cross_entropy([[1, 0, 0]], [[0, 1, 0]]) == pytest.approx(metrics.cross_entropy([1], [0]))


def test_calibration_is_of_the_most_probable_class():
    labels, _, p = problem(rows=300)
    observed, predicted = calibration_curve(labels.cat.codes == p.argmax(axis=1), p.max(axis=1), n_bins=5)
    table = metrics.calibration_table(labels, p, bins=5)
    np.testing.assert_allclose(table[["observed", "predicted"]].T, [observed, predicted])
    expected = np.average(np.abs(observed - predicted), weights=table["documents"])
    assert metrics.calibration_error(labels, p, bins=5) == pytest.approx(expected)


def test_standard_scores_are_the_functions_of_those_names():
    labels, soft, p = problem()
    expected = {name: getattr(metrics, name)(labels, p) for name in OF_LABELS}
    expected |= {name: getattr(metrics, name)(soft, p) for name in OF_SHARES}
    assert metrics.standard_scores(labels, p, soft=soft) == pytest.approx(expected)
    assert metrics.standard_scores(labels, p)["wasserstein"] == pytest.approx(metrics.wasserstein(labels, p))
    unordered = metrics.standard_scores(labels.cat.as_unordered(), p, soft=soft)
    assert list(unordered) == ["accuracy", "macro_f1", "cross_entropy", "brier", "calibration_error"]


@quick
@given(seeds, st.permutations(range(5)))
def test_renaming_and_reordering_classes_and_rows_changes_nothing(seed, order):
    labels, soft, p = problem(seed, ordered=False)
    names, rows = dict(zip(STARS, "edcba", strict=True)), np.random.default_rng(seed).permutation(len(p))
    renamed = labels.cat.reorder_categories([STARS[i] for i in order]).cat.rename_categories(names)
    scores = metrics.standard_scores(
        renamed.iloc[rows], p[rows][:, order], soft=soft.rename(columns=names).iloc[rows]
    )
    assert scores == pytest.approx(metrics.standard_scores(labels, p, soft=soft))


@quick
@given(seeds)
def test_reversing_a_scale_changes_nothing(seed):
    labels, soft, p = problem(seed)
    scores = metrics.standard_scores(labels.cat.reorder_categories(STARS[::-1]), p[:, ::-1], soft=soft)
    assert scores == pytest.approx(metrics.standard_scores(labels, p, soft=soft))


@quick
@given(seeds)
def test_two_columns_score_as_one_probability_does(seed):
    labels, soft, p = problem(seed, classes=[0, 1])
    for name in OF_SHARES:
        assert getattr(metrics, name)(soft, p) == pytest.approx(getattr(metrics, name)(soft[1], p[:, 1]))
    assert metrics.ranked_probability_score(soft, p) == pytest.approx(metrics.brier(soft[1], p[:, 1]))
    y = labels.astype(int)
    assert metrics.accuracy(y, p[:, 1]) == pytest.approx(sk.accuracy_score(y, p[:, 1] >= 0.5))


def test_columns_are_matched_by_name_everywhere():
    labels, soft, p = problem()
    shuffled = pd.DataFrame(p, columns=list("12345"))[list("31524")]
    assert metrics.standard_scores(labels, shuffled, soft=soft) == metrics.standard_scores(
        labels, p, soft=soft
    )
    assert metrics.accuracy(labels.tolist(), shuffled) == metrics.accuracy(labels, p)
    assert metrics.wasserstein(soft, shuffled) == pytest.approx(metrics.wasserstein(soft, p))
    for metric, targets in [(metrics.wasserstein, soft), (metrics.mean_absolute_error, labels)]:
        assert paired_difference(metric, targets, p, shuffled, resamples=5).estimate == pytest.approx(0)


def test_intervals_and_differences_are_those_of_the_plain_bootstrap():
    labels, soft, p = problem(rows=600)
    other, options = (
        problem(1, rows=600)[2],
        {"groups": np.arange(600) // 3, "resamples": 20, "seed": 3, "level": 0.8},
    )
    intervals = score_intervals(labels, p, soft=soft, **options)
    differences = score_differences(labels, p, other, soft=soft, **options)
    for name in OF_LABELS + OF_SHARES:
        metric, targets = getattr(metrics, name), labels if name in OF_LABELS else soft
        plain = bootstrap(metric, targets, p, **options)
        assert intervals[name].estimate == pytest.approx(plain.estimate)
        assert name == "calibration_error" or vars(intervals[name]) == pytest.approx(vars(plain))
        slow = paired_difference(metric, targets, p, other, **options)
        assert vars(differences[name]) == pytest.approx(vars(slow))


def test_differences_of_two_classes_use_the_threshold():
    y, first, second = [0, 1, 1, 0] * 5, [0.1, 0.4, 0.9, 0.2] * 5, [0.35, 0.4, 0.9, 0.2] * 5
    assert score_differences(y, first, second, threshold=0.3, resamples=5)["f1"].estimate == pytest.approx(
        0.2
    )


def test_each_slice_scores_as_its_own_documents_do():
    labels, soft, p = problem()
    side = pd.DataFrame({"side": np.where(np.arange(60) % 3, "left", "right")})
    table = slice_scores(labels, p, side, soft=soft).loc["side"]
    for name, row in table.iterrows():
        inside = (side["side"] == name).to_numpy()
        scores = metrics.standard_scores(labels[inside], p[inside], soft=soft[inside])
        assert row["documents"] == inside.sum()
        assert row["errors"] / row["documents"] == row["error_rate"] == pytest.approx(1 - scores["accuracy"])
        assert row["cross_entropy"] == pytest.approx(scores["cross_entropy"])
        assert row["mean_absolute_error"] == pytest.approx(scores["mean_absolute_error"])
        wilson = proportion_confint(row["errors"], row["documents"], method="wilson")
        assert (row["low"], row["high"]) == pytest.approx(wilson)
    assert "mean_absolute_error" not in slice_scores(labels.cat.as_unordered(), p, side)


LABELS, SOFT, P = problem(rows=4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.accuracy([1, 2, 3, 4], P), "nothing says which class"),
        (lambda: metrics.accuracy([1, 2, 3, 9], SOFT), r"labels\[3\] is '9'"),
        (lambda: metrics.accuracy(LABELS.where(LABELS.index != 2), P), r"labels\[2\] is 'nan'"),
        (lambda: metrics.accuracy(SOFT, P), "one label a document"),
        (lambda: metrics.accuracy(LABELS, P[:3]), "same length"),
        (lambda: metrics.brier(SOFT, P[:1]), "same length"),
        (lambda: metrics.standard_scores(LABELS, P, soft=SOFT[:1]), "same length"),
        (lambda: metrics.accuracy(LABELS, SOFT[::-1]), "different orders"),
        (lambda: metrics.brier(SOFT, SOFT[::-1]), "different orders"),
        (lambda: metrics.standard_scores(LABELS, P, soft=SOFT[::-1]), "different orders"),
        (lambda: metrics.accuracy(LABELS, np.full((4, 2), 0.5)), "there are 5 classes"),
        (lambda: metrics.brier(SOFT, pd.DataFrame(P)), "has the columns '0', '1'"),
        (lambda: metrics.brier(SOFT, P / 2), "Row 0 of probabilities adds up to 0.5"),
        (lambda: metrics.mean_absolute_error(LABELS.cat.as_unordered(), P), "needs a scale"),
        (lambda: metrics.wasserstein(LABELS.cat.as_unordered(), P), "needs a scale"),
        (lambda: metrics.ranked_probability_score(LABELS.tolist(), SOFT), "needs a scale"),
        (lambda: score_intervals(LABELS, P, threshold=0.5), "threshold needs two classes"),
        (lambda: slice_scores(LABELS, P, SOFT, threshold=0.5), "threshold needs two classes"),
        (lambda: metrics.f1(LABELS, P), "binarise"),
        (lambda: metrics.auroc(LABELS, P[:, 0]), "binarise"),
        (lambda: metrics.cross_entropy(SOFT, P[:, 0]), "binarise"),
        (lambda: best_f1_threshold(LABELS, P), "binarise"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
