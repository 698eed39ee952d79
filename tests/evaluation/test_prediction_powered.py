import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import ppi_mean
from helpers._common.arrays import UndefinedStatisticWarning


def draw(rng, n=200, rest=2000, kind="probabilities"):
    """Simulated labels of rate 0.3, and a model that reads them low."""
    y = (rng.random(n + rest) < 0.3).astype(float)
    f = np.clip(0.5 * y + rng.normal(0.1, 0.15, len(y)), 0, 1)
    y, f = {
        "probabilities": (y, f),
        "verdicts": (y, (f > 0.55).astype(float)),
        "ratings": (1 + 3 * y + rng.integers(2, size=len(y)), 1 + 4 * f),
        "noise": (y, rng.random(len(y))),
        "backwards": (y, 1 - f),
        "timid": (y, f / 10),
    }[kind]
    return y[:n], f[:n], f[n:]


def limits(result):
    return result.estimate, result.low, result.high


def alone(y):
    margin = 1.959964 * y.std() / math.sqrt(len(y))
    return pytest.approx((y.mean(), y.mean() - margin, y.mean() + margin))


@pytest.mark.neural
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["probabilities", "verdicts", "ratings", "noise", "backwards", "timid"])
@pytest.mark.parametrize(("n", "rest", "confidence"), [(200, 2000, 0.95), (40, 10, 0.8)])
def test_matches_ppi_python(kind, n, rest, confidence):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    data = draw(np.random.default_rng(0), n, rest, kind)
    peer = np.ravel([ppi_mean_pointestimate(*data), *ppi_mean_ci(*data, alpha=1 - confidence)])
    ours = limits(ppi_mean(*data, confidence))
    assert ours[0] == pytest.approx(peer[0], abs=1e-12)
    # Few labels get a wider interval than the peer's normal approximation.
    assert ours == pytest.approx(peer, abs=1e-12 if n == 200 else (peer[2] - peer[1]) / 2)


def test_a_case_by_hand():
    # The model is so timid that λ is clipped to 1: 0.5 + (0.2 - 0.1), and variance 0.16/40 + 0.01/100.
    result = ppi_mean([0, 1] * 20, [0, 0.2] * 20, [0.1, 0.3] * 50)
    margin = 1.959964 * math.sqrt(0.0041)
    assert limits(result) == pytest.approx((0.6, 0.6 - margin, 0.6 + margin))
    assert (result.weight, result.effective_labels) == pytest.approx((1, 0.25 / 0.0041))


@pytest.mark.parametrize(("kind", "gain"), [("verdicts", 1.5), ("noise", 0.99)])
def test_it_covers_the_truth_whether_or_not_the_model_helps(kind, gain):
    rng = np.random.default_rng(1)
    results = [ppi_mean(*draw(rng, kind=kind)) for _ in range(600)]
    # At 200 labels the approximation falls a little short: the verdicts cover 0.93 over 6,000 draws.
    assert 0.9 < np.mean([r.low <= 0.3 <= r.high for r in results]) < 0.97
    assert np.mean([r.effective_labels for r in results]) > 200 * gain


@pytest.mark.filterwarnings("error")
def test_a_model_with_nothing_to_add_leaves_the_labels_alone():
    y, f, rest = draw(np.random.default_rng(2))
    for predictions, unlabelled in [(f * 0 + 0.1, rest * 0 + 0.1), (f * 0, rest), (1 - f, 1 - rest), (f, [])]:
        result = ppi_mean(y, predictions, unlabelled)
        assert limits(result) == alone(y)
        assert (result.weight, result.effective_labels) == pytest.approx((0, 200))


def test_series_booleans_and_scales_read_as_arrays_do():
    y, f, rest = draw(np.random.default_rng(3), kind="verdicts")
    documents = [f"d{i}" for i in range(len(y))]
    expected = ppi_mean(y, f, rest)
    assert ppi_mean(pd.Series(y == 1, documents), pd.Series(f, documents, "Int64"), list(rest)) == expected
    assert ppi_mean(pd.Series(y, documents), pd.Series(f), pd.Series(rest)) == expected
    stars = pd.Series(pd.Categorical(1 + 4 * y.astype(int), range(1, 6), ordered=True))
    assert ppi_mean(stars, 1 + 4 * f, 1 + 4 * rest).low == pytest.approx(1 + 4 * expected.low)


@pytest.mark.parametrize(("label", "expected"), [(0, (0, 0, 0.0711)), (1, (1, 0.9289, 1))])
def test_equal_labels_do_not_claim_certainty(label, expected):
    with pytest.warns(RuntimeWarning, match="exact interval of 50 labels alone"):
        result = ppi_mean([label] * 50, np.linspace(0, 1, 50), [0.5] * 100)
    assert limits(result) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("labels", [[4] * 50, [1] * 50])
def test_equal_ratings_have_no_interval(labels):
    with pytest.warns(UndefinedStatisticWarning, match="spread is unknown"):
        result = ppi_mean(labels, [3] * len(labels), [2, 5])
    assert limits(result) == pytest.approx((labels[0], math.nan, math.nan), nan_ok=True)


@pytest.mark.parametrize(
    ("size", "groups", "message"), [(8, None, "10 labels"), (90, np.arange(90) // 10, "10 groups")]
)
def test_too_few_labels_or_groups_get_no_interval(size, groups, message):
    with pytest.warns(UndefinedStatisticWarning, match=message):
        assert str(ppi_mean([0, 1] * (size // 2), [0.5] * size, [], groups=groups)) == "0.500 (no interval)"


def test_a_rare_class_with_no_model_gets_wilsons_interval():
    result = ppi_mean([1] * 3 + [0] * 97, [0] * 100, [])
    assert limits(result) == pytest.approx((0.03, *stats.binomtest(3, 100).proportion_ci(method="wilson")))


def test_a_model_that_made_no_error_in_the_sample_may_make_one():
    result = ppi_mean([1] * 5 + [0] * 95, [1] * 5 + [0] * 95, [1] * 500 + [0] * 9500)
    assert result.low < 0.04 < 0.07 < result.high


@pytest.mark.parametrize("named", [True, False])
def test_copies_in_a_group_add_nothing(named):
    y, f, rest = draw(np.random.default_rng(4), n=400, rest=400)
    groups = np.arange(400).repeat(10)
    copies = ppi_mean(
        y.repeat(10),
        f.repeat(10),
        rest.repeat(10),
        groups=groups,
        unlabelled_groups=groups if named else None,
    )
    assert limits(copies) == pytest.approx(limits(ppi_mean(y, f, rest)), abs=5e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": [0, np.nan, 1]}, r"labels\[1\] is nan"),
        ({"predictions": [0, 1, None]}, r"predictions\[2\] is nan"),
        ({"unlabelled": [np.inf]}, r"unlabelled\[0\] is inf"),
        ({"labels": [], "predictions": []}, "labels is empty"),
        ({"predictions": [0, 1]}, "labels has 3, predictions has 2"),
        ({"predictions": np.ones((3, 2))}, r"shape is \(3, 2\)"),
        ({"labels": ["no", "yes", "yes"]}, "labels must be numbers"),
        ({"labels": pd.Series([0, 1, 2], dtype="category")}, "no mean.*labels == 2"),
        ({"predictions": pd.Series([0, 1, 1], list("cba"))}, "different orders"),
        ({"predictions": pd.Series([0, 1, 1], list("abd"))}, "only one has 'c', 'd'"),
        ({"predictions": pd.Series([0, 1, 1, 0], list("abcd"))}, r"predictions.loc\[labels.index\]"),
        ({"groups": [1, 2]}, "one group id for each of 3 rows"),
        ({"confidence": 95}, "confidence is 95"),
    ],
)
def test_bad_input_is_named(change, message):
    arguments = {"labels": pd.Series([0, 1, 1], list("abc")), "predictions": [0, 1, 0], "unlabelled": [0, 1]}
    with pytest.raises(ValueError, match=message):
        ppi_mean(**arguments | change)
