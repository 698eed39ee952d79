import itertools

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from helpers import cohen_kappa, fleiss_kappa, krippendorff_alpha
from helpers._common.arrays import UndefinedStatisticWarning
from helpers.labels.agreement import alpha_interval, confusion, pairwise_agreement, raw_agreement
from helpers.labels.alpha import alpha_from_counts
from helpers.labels.alpha_bootstrap import resampled_alphas

nan = np.nan


def votes_of(matrix):
    """A vote table from a documents × annotators matrix with NaN for a missing vote."""
    matrix = np.asarray(matrix, dtype=float)
    documents, annotators = np.nonzero(~np.isnan(matrix))
    return pd.DataFrame(
        {"document": documents, "annotator": annotators, "label": matrix[documents, annotators]}
    )


def matrices(*values):
    shapes = st.tuples(st.integers(2, 15), st.integers(2, 5))
    return arrays(float, shapes, elements=st.sampled_from(values), fill=st.nothing())


def both_labels(values):
    return {0, 1} <= set(values.ravel())


@given(matrices(0, 1))
def test_fleiss_matches_statsmodels(matrix):
    assume(both_labels(matrix))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(matrix)[0])
    assert fleiss_kappa(votes_of(matrix)) == pytest.approx(expected, abs=1e-12)


@given(matrices(0, 1, nan))
def test_alpha_matches_krippendorff(matrix):
    assume(both_labels(matrix[np.isfinite(matrix).sum(axis=1) > 1]))
    expected = krippendorff.alpha(matrix.T, level_of_measurement="nominal")
    assert krippendorff_alpha(votes_of(matrix)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.filterwarnings("ignore::helpers._common.arrays.UndefinedStatisticWarning")
@given(matrices(0, 1, nan))
def test_cohen_matches_scikit_learn_on_common_documents(matrix):
    assume(np.isfinite(matrix).any())
    votes = votes_of(matrix)
    pairs = {frozenset((row.first, row.second)): row for row in pairwise_agreement(votes).itertuples()}
    for pair in itertools.combinations(range(matrix.shape[1]), 2):
        common = matrix[np.isfinite(matrix[:, pair]).all(axis=1)][:, pair]
        assert (frozenset(pair) in pairs) == bool(len(common))
        if both_labels(common):
            expected = pytest.approx(cohen_kappa_score(*common.T), abs=1e-12)
            row = pairs[frozenset(pair)]
            assert cohen_kappa(votes, *pair) == expected
            assert row.kappa == expected
            assert (row.common, row.agreement) == pytest.approx((len(common), np.equal(*common.T).mean()))


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize(
    "statistic", [fleiss_kappa, krippendorff_alpha, lambda votes: cohen_kappa(votes, 0, 1)]
)
def test_one_label_throughout_is_undefined(statistic, label):
    with pytest.warns(UndefinedStatisticWarning, match="same label"):
        assert np.isnan(statistic(votes_of(np.full((4, 3), label))))


@pytest.mark.parametrize(
    "statistic",
    [fleiss_kappa, krippendorff_alpha, raw_agreement, alpha_interval, lambda votes: cohen_kappa(votes, 0, 1)],
)
def test_no_overlap_is_undefined(statistic):
    with pytest.warns(UndefinedStatisticWarning, match="no document"):
        assert np.isnan(statistic(votes_of([[1, nan], [nan, 0]]))).all()


def test_fleiss_with_unequal_votes_points_to_alpha():
    with pytest.raises(ValueError, match="Krippendorff's α"):
        fleiss_kappa(votes_of([[1, 0, 1], [1, 0, nan]]))


def test_missing_is_not_a_class():
    assert krippendorff_alpha(votes_of([[1, 1, nan], [nan, 0, 0], [1, nan, 1], [0, 0, nan]])) == 1


@pytest.mark.parametrize("statistic", [fleiss_kappa, krippendorff_alpha, raw_agreement, pairwise_agreement])
def test_a_repeated_vote_names_the_pair(statistic):
    votes = votes_of([[1, 0], [0, 0]])
    with pytest.raises(ValueError, match="Annotator 1 voted more than once on document 0"):
        statistic(pd.concat([votes, votes.iloc[[1]]]))


def test_high_raw_agreement_can_be_no_better_than_chance():
    votes = votes_of([[1, 1]] * 10 + [[1, 0]])
    assert krippendorff_alpha(votes) == pytest.approx(0)
    assert round(raw_agreement(votes), 2) == 0.91


def test_opposite_annotators():
    assert krippendorff_alpha(votes_of([[1, 0], [0, 1]])) == pytest.approx(-0.5)


def test_confusion_has_the_first_annotator_in_rows():
    votes = votes_of([[1, 0], [1, 0], [0, 0], [nan, 1]])
    assert confusion(votes, 0, 1).to_numpy().tolist() == [[1, 0], [2, 0]]
    with pytest.raises(ValueError, match="No vote is by annotator 'x'"):
        confusion(votes, 0, "x")


def test_alpha_interval_matches_a_plain_bootstrap():
    rng = np.random.default_rng(0)
    matrix = (rng.normal(size=(150, 1)) + rng.normal(0, 0.6, size=(150, 3)) > 0).astype(float)
    matrix[rng.random(matrix.shape) < 0.2] = nan
    plain = [
        krippendorff.alpha(rng.choice(matrix, 150).T, level_of_measurement="nominal") for _ in range(1000)
    ]
    assert alpha_interval(votes_of(matrix)) == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.02)


def panels(*patterns):
    """Anonymous votes from pairs of a document's labels and how many documents have them."""
    rows = [labels for labels, times in patterns for _ in range(times)]
    return pd.DataFrame({"document": range(len(rows)), "label": rows}).explode("label").astype(int)


def test_alpha_interval_draws_whole_groups():
    votes = panels(([1, 1, 1], 60), ([1, 1, 0], 30), ([0, 0, 1], 30), ([0, 0, 0], 80))
    copies = pd.concat(
        [votes.assign(group=votes["document"], document=votes["document"] + 200 * n) for n in range(9)]
    )
    assert alpha_interval(copies) == pytest.approx(alpha_interval(votes), abs=0.015)
    assert alpha_interval(copies.sample(frac=1, random_state=0)) == alpha_interval(copies)
    apart = alpha_interval(copies.drop(columns="group"))
    assert np.ptp(apart) < np.ptp(alpha_interval(copies)) / 2.5
    assert alpha_interval(copies.assign(group=None)) == alpha_interval(copies.assign(group=" ")) == apart
    with pytest.raises(ValueError, match="one id for each document"):
        alpha_interval(votes, groups=pd.Series([1, 2]))


def test_no_dispute_in_a_small_sample_is_no_certainty():
    low, high = alpha_interval(panels(([1, 1], 13), ([0, 0], 87)))
    assert (low, high) == pytest.approx((13 / (13 + 1.96**2), 1), abs=1e-4)


@pytest.mark.parametrize(
    ("votes", "reason"),
    [
        (panels(([1, 1], 9), ([0, 0], 10)), "20 documents with two votes, and here are 19"),
        (panels(([1, 1], 4), ([0, 1], 1), ([0, 0], 300)), "10 votes outside the commonest class"),
        (panels(([1, 1], 90), ([0, 0], 90)).assign(group=lambda t: t["document"] % 9), "10 groups"),
    ],
)
def test_alpha_on_too_little_has_no_interval(votes, reason):
    with pytest.warns(UndefinedStatisticWarning, match=reason):
        assert np.isnan(alpha_interval(votes)).all()


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_a_resample_has_the_alpha_of_its_documents_written_out(level):
    rng, positions = np.random.default_rng(0), np.array([0.0, 1, 2, 5])
    counts, copies = rng.multinomial(rng.integers(2, 6, size=20), [0.25] * 4), rng.integers(3, size=(5, 20))
    plain = [alpha_from_counts(counts.repeat(drawn, axis=0), level, positions) for drawn in copies]
    assert resampled_alphas(counts, [copies[:2], copies[2:]], level, positions) == pytest.approx(plain)
