import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

from helpers._common.arrays import UndefinedStatisticWarning
from helpers.evaluation import metrics
from helpers.evaluation.intervals import (
    Interval,
    bootstrap,
    interval_table,
    paired_difference,
    score_differences,
    score_intervals,
    summarise_repeats,
)


def predictions(size, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.random(size).round(2)
    soft = rng.binomial(3, p) / 3
    return soft > 0.5, soft, p


def test_bootstrap_agrees_with_scipy():
    values = np.random.default_rng(0).exponential(size=200)
    ours = bootstrap(np.mean, values, resamples=4000, level=0.9)
    theirs = stats.bootstrap((values,), np.mean, method="percentile", confidence_level=0.9, rng=1)
    assert ours.estimate == values.mean()
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.01)


def test_copies_within_a_group_do_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=50)
    copies, groups = np.repeat(values, 9), np.repeat(np.arange(50), 9)
    alone, grouped = bootstrap(np.mean, values), bootstrap(np.mean, copies, groups=groups)
    ungrouped = bootstrap(np.mean, copies)
    assert (grouped.low, grouped.high) == pytest.approx((alone.low, alone.high))
    assert ungrouped.high - ungrouped.low < (alone.high - alone.low) / 2


def test_intervals_cover_the_truth_with_unequal_groups():
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        groups = np.repeat(np.arange(60), rng.integers(1, 6, 60))
        interval = bootstrap(np.mean, rng.normal(size=60)[groups], groups=groups, resamples=200)
        covered.append(interval.low <= 0 <= interval.high)
    assert 0.88 <= np.mean(covered) <= 0.99


def test_the_fast_intervals_equal_the_plain_bootstrap():
    y, soft, p = predictions(600)
    options = {"groups": [f"g{row % 400}" for row in range(600)], "resamples": 60, "seed": 3}
    for name, fast in score_intervals(y, p, soft=soft, threshold=0.45, **options).items():
        metric = getattr(metrics, name)
        metric = partial(metric, threshold=0.45) if name in ("precision", "recall", "f1") else metric
        plain = bootstrap(
            metric, soft if name in ("cross_entropy", "brier", "calibration_error") else y, p, **options
        )
        assert fast.estimate == pytest.approx(plain.estimate), name
        assert name == "calibration_error" or vars(fast) == pytest.approx(vars(plain)), name


@pytest.mark.parametrize("boldness", [1, 0.6])
def test_the_interval_of_the_calibration_error_holds_the_estimate_and_the_truth(boldness):
    rng, truth, covered = np.random.default_rng(0), (1 - boldness) / 4, []
    for _ in range(30):
        p = rng.uniform(size=300)
        labels = (rng.uniform(size=300) < 0.5 + boldness * (p - 0.5)).astype(int)
        error = score_intervals(labels, p, resamples=60)["calibration_error"]
        assert 0 <= error.low <= error.estimate < error.high < error.estimate + 0.1
        assert boldness == 1 or error.low > error.estimate - 0.15
        covered.append(error.low <= truth <= error.high)
    assert np.mean(covered) >= 0.85


def test_pairing_finds_a_difference_that_separate_intervals_hide():
    _, soft, p = predictions(200)
    worse = p + 0.1 * np.sign(p - soft) * p * (1 - p)
    assert bootstrap(metrics.brier, soft, worse).low < bootstrap(metrics.brier, soft, p).high
    difference = paired_difference(metrics.brier, soft, worse, p)
    assert difference.estimate == pytest.approx(metrics.brier(soft, worse) - metrics.brier(soft, p))
    assert difference.low > 0


def test_undefined_resamples_are_counted_shown_and_warned_of_once():
    with pytest.warns(RuntimeWarning, match=r"auroc is undefined on \d+ of 400 resamples") as caught:
        interval = bootstrap(metrics.auroc, [0, 1] + [0] * 8, np.linspace(1, 0, 10), resamples=400)
    assert len(caught) == 1
    assert interval.undefined == pytest.approx(400 * 0.9**10, abs=30)
    assert f"undefined resamples: {interval.undefined}" in str(interval)
    assert interval_table({"auroc": interval}).loc["auroc", "undefined"] == interval.undefined


@pytest.mark.parametrize(
    ("values", "groups", "reason"),
    [(range(27), np.arange(27) // 3, "10 groups, and here are 9"), ([13] * 27, None, "claim certainty")],
)
def test_a_bootstrap_with_too_little_to_vary_has_no_interval(values, groups, reason):
    with pytest.warns(UndefinedStatisticWarning, match=reason):
        assert str(bootstrap(np.mean, values, groups=groups)) == "13.000 (no interval)"


def test_one_class_leaves_the_other_scores_standing():
    with pytest.warns(UndefinedStatisticWarning) as caught:
        scores = score_intervals([1] * 20, np.linspace(0.4, 1, 20), resamples=50)
    assert "one class" in str(caught[0].message)
    assert math.isnan(scores["auroc"].estimate)
    assert scores["recall"].estimate == 0.8


def separated(positives, negatives=100):
    return np.repeat([1, 0], [positives, negatives]), np.r_[
        np.linspace(0.6, 1, positives), np.linspace(0, 0.4, negatives)
    ]


@pytest.mark.parametrize(
    ("positives", "shown"), [(1, []), (9, ["cross_entropy", "brier", "calibration_error"])]
)
def test_a_few_positives_get_no_interval(positives, shown):
    with pytest.warns(UndefinedStatisticWarning, match=f"of the rarer class, and here (is|are) {positives}"):
        scores = score_intervals(*separated(positives), resamples=50)
    assert str(scores["auroc"]) == "1.000 (no interval)"
    assert [name for name, score in scores.items() if not math.isnan(score.low)] == shown


@pytest.mark.parametrize("copies", [1, 5])
def test_thirteen_positives_all_found_are_no_certainty(copies):
    y, p = (values.repeat(copies) for values in separated(13))
    scores = score_intervals(y, p, groups=np.arange(113).repeat(copies), resamples=50)
    wilson = stats.binomtest(13, 13).proportion_ci(method="wilson").low
    for name in ("precision", "recall", "average_precision"):
        assert (scores[name].low, scores[name].high) == pytest.approx((wilson, 1))
    assert scores["f1"].low == pytest.approx(2 * wilson / (1 + wilson))
    assert wilson < scores["auroc"].low < 0.95


def test_two_models_that_find_the_same_few_positives_may_still_differ():
    y, p = separated(13)
    gap = score_differences(y, p, p**1.1, resamples=50)["recall"]
    assert (gap.low, gap.high) == pytest.approx((-1.96 / 13, 1.96 / 13), abs=1e-4)


def test_a_constant_has_no_doubt_about_its_recall():
    recall = score_intervals(separated(13)[0], np.full(113, 0.1), threshold=0, resamples=50)["recall"]
    assert recall.low == recall.high == 1


def test_a_tie_is_half_a_positive():
    y, p = separated(26)
    assert (
        score_intervals(y / 2, p, resamples=50)["recall"]
        == score_intervals(*separated(13), resamples=50)["recall"]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": [1, 2]}, "one group id for each of 3 rows"),
        ({"groups": ["a", None, "b"]}, "missing at row 1"),
        ({"level": 95}, "level is 95"),
        ({"resamples": 0}, "resamples is 0"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        bootstrap(np.mean, [1, 2, 3], **options)
    with pytest.raises(ValueError, match=message):
        score_intervals([0, 1, 1], [0.2, 0.6, 0.9], **options)


def test_bad_arrays_are_named():
    with pytest.raises(ValueError, match="no rows"):
        bootstrap(np.mean, [])
    with pytest.raises(ValueError, match="same length"):
        bootstrap(metrics.brier, [0, 1], [0.5])


def test_repeats_get_a_t_interval():
    values = [0.8, 0.83, 0.79, 0.9]
    spread = summarise_repeats(values)
    assert (spread.low, spread.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert f"{spread:+.2f}" == "+0.83 (+0.75 to +0.91; sd 0.05, 4 repeats)"
    with pytest.warns(UndefinedStatisticWarning, match="only one repeat"):
        assert math.isnan(summarise_repeats([0.8]).sd)


def test_intervals_print_and_tabulate():
    interval = Interval(0.8123, 0.74, 0.875)
    assert str(interval) == "0.812 (0.740 to 0.875)"
    assert f"{interval:.0%}" == "81% (74% to 88%)"
    assert interval_table({"f1": interval}).loc["f1"].to_dict() == {
        "estimate": 0.8123,
        "low": 0.74,
        "high": 0.875,
    }
