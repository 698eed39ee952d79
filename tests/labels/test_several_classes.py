"""Targets, agreement and annotators on several classes and on scales."""

import itertools

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from helpers import (
    binarise,
    cohen_kappa,
    dawid_skene,
    document_table,
    fleiss_kappa,
    hard_targets,
    krippendorff_alpha,
    load_sample,
    soft_targets,
    validate_votes,
)
from helpers._common.arrays import UndefinedStatisticWarning
from helpers.labels.agreement import alpha_interval, coincidence_matrix, pairwise_agreement, raw_agreement
from helpers.labels.annotators import annotator_table, class_shares, vote_patterns
from helpers.labels.quality import compare_with_others, weighted_targets
from helpers.labels.targets import count_ties, entropy

nan = np.nan
STARS = [1, 2, 3, 4, 5]
LEVELS = ["nominal", "ordinal", "interval", "ratio"]
# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": a row per annotator.
WORKED = np.array(
    [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, nan, nan, nan],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, nan, 3],
        [nan, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, nan],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, nan],
    ]
).T


def votes_of(matrix, classes=STARS, ordered=True):
    matrix = np.asarray(matrix, dtype=float)
    documents, annotators = np.nonzero(~np.isnan(matrix))
    label = pd.Categorical(matrix[documents, annotators].astype(int), classes, ordered=ordered)
    return pd.DataFrame({"document": documents, "annotator": annotators, "label": label})


def matrices(*values):
    shapes = st.tuples(st.integers(2, 12), st.integers(2, 5))
    return arrays(float, shapes, elements=st.sampled_from(values), fill=st.nothing())


def varied(matrix):
    paired = matrix[np.isfinite(matrix).sum(axis=1) > 1]
    return len(set(paired[np.isfinite(paired)])) > 1


def raters(documents=600, people=7, seed=0):
    """Stars from people who see a review's quality through a little noise."""
    rng = np.random.default_rng(seed)
    quality = rng.integers(1, 6, documents)
    return np.clip(np.rint(quality[:, None] + rng.normal(0, 0.5, (documents, people))), 1, 5), quality


def test_soft_targets_keep_a_column_for_a_class_that_nobody_chose():
    soft = soft_targets(votes_of([[1, 1, 4, nan], [5, 5, 5, 5]]))
    assert soft.columns.tolist() == STARS
    assert soft.to_numpy() == pytest.approx(np.array([[2 / 3, 0, 0, 1 / 3, 0], [0, 0, 0, 0, 1]]))
    assert entropy(soft) == pytest.approx(stats.entropy(soft, base=2, axis=1))


@given(matrices(*STARS))
def test_hard_targets_are_the_median_on_a_scale_and_else_the_mode(matrix):
    scale, classes = votes_of(matrix), votes_of(matrix, ordered=False)
    upper, lower = (np.quantile(matrix, 0.5, axis=1, method=method) for method in ("higher", "lower"))
    assert hard_targets(scale, ties="last").tolist() == upper.tolist()
    assert hard_targets(scale, ties="first").tolist() == lower.tolist()
    assert count_ties(scale) == np.sum(upper != lower) == len(matrix) - len(hard_targets(scale, ties="drop"))
    assert hard_targets(classes, ties="first").tolist() == stats.mode(matrix, axis=1).mode.tolist()
    assert hard_targets(classes, ties="last").tolist() == (-stats.mode(-matrix, axis=1).mode).tolist()
    assert hard_targets(scale, rule="plurality").tolist() == hard_targets(classes).tolist()
    assert hard_targets(scale).dtype == scale["label"].dtype


@pytest.mark.parametrize("name", ["count", "positive", "soft", "hard", "disagreement"])
def test_a_document_table_keeps_a_column_of_the_users_own(name):
    votes = load_sample().assign(**{name: "mine", f"own_{name}": "mine too"})
    table = document_table(votes)
    assert table[name].equals(document_table(load_sample())[name])
    assert table[[f"own_own_{name}", f"own_{name}"]].iloc[0].tolist() == ["mine", "mine too"]


def test_a_document_table_of_stars():
    table = document_table(votes_of([[1, 1, 4, 5, 5], [2, 2, 2, 3, nan]]))
    assert table.to_dict("list") == {"count": [5, 4], "hard": [4, 2], "disagreement": [0.6, 0.25]}


def test_alpha_gives_krippendorffs_worked_figures():
    votes = votes_of(WORKED)
    assert [round(krippendorff_alpha(votes, level), 3) for level in LEVELS] == [0.743, 0.815, 0.849, 0.797]
    assert krippendorff_alpha(votes) == krippendorff_alpha(votes, "ordinal")
    assert krippendorff_alpha(votes_of(WORKED, ordered=False)) == krippendorff_alpha(votes, "nominal")
    assert coincidence_matrix(votes).loc[2].tolist() == pytest.approx([4 / 3, 10, 4 / 3, 1 / 3, 0])


@pytest.mark.parametrize("level", LEVELS)
@given(matrices(0, 1, 3, 10, nan))
def test_alpha_matches_the_krippendorff_package_on_an_uneven_scale(level, matrix):
    assume(varied(matrix))
    expected = krippendorff.alpha(matrix.T, level_of_measurement=level)
    assert krippendorff_alpha(votes_of(matrix, [0, 1, 2, 3, 10]), level) == pytest.approx(expected)


@pytest.mark.parametrize("level", LEVELS)
def test_the_interval_matches_a_plain_bootstrap(level):
    matrix, rng = raters(60, 3)[0], np.random.default_rng(1)
    plain = [krippendorff.alpha(rng.choice(matrix, 60).T, level_of_measurement=level) for _ in range(400)]
    interval = alpha_interval(votes_of(matrix), level=0.8, measurement=level)
    assert interval == pytest.approx(np.quantile(plain, [0.1, 0.9]), abs=0.012)


@given(matrices(*STARS))
def test_fleiss_matches_statsmodels(matrix):
    assume(varied(matrix))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(matrix)[0])
    assert fleiss_kappa(votes_of(matrix)) == pytest.approx(expected)


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_each_pair_has_its_own_agreement_and_scikit_learns_kappa(weights):
    matrix = raters(50, 4)[0]
    matrix[:20, 0], matrix[35:, 3], matrix[matrix == 2] = nan, nan, 1
    pairs = pairwise_agreement(votes := votes_of(matrix), weights).set_index(["first", "second"])
    assert len(pairs) == 6
    for pair in itertools.combinations(range(4), 2):
        first, second = pd.DataFrame(matrix[:, pair]).dropna().astype(int).T.to_numpy()
        kappa = cohen_kappa_score(first, second, labels=STARS, weights=weights)
        row = pairs.loc[pair if pair in pairs.index else pair[::-1]]
        assert row.tolist() == pytest.approx([len(first), np.mean(first == second), kappa])
        assert cohen_kappa(votes, *pair, weights=weights) == pytest.approx(kappa)


def test_each_pair_has_its_own_agreement_on_two_classes_too():
    votes = binarise(votes_of([[5, 5, 1], [5, 5, 5], [1, 1, 5], [1, 5, 5]]), [5])
    assert pairwise_agreement(votes)["agreement"].tolist() == [0.75, 0.25, 0.5]


@given(matrices(*STARS, nan), st.permutations(STARS), st.integers(0, 9))
def test_names_and_order_of_classes_and_rows_change_nothing(matrix, order, seed):
    assume(varied(matrix))
    votes = votes_of(matrix, ordered=False)
    labels = votes["label"].cat.reorder_categories(order).cat.rename_categories(lambda c: f"class {c}")
    other = votes.assign(label=labels).sample(frac=1, random_state=seed)
    for statistic in (krippendorff_alpha, raw_agreement, count_ties):
        assert statistic(other) == pytest.approx(statistic(votes))
    posterior = dawid_skene(votes, 3, tol=0, smoothing=1).posterior.add_prefix("class ")
    again = dawid_skene(other, 3, tol=0, smoothing=1).posterior.reindex_like(posterior)
    assert again.to_numpy() == pytest.approx(posterior.to_numpy())


@given(matrices(*STARS, nan))
def test_turning_a_scale_round_changes_no_alpha(matrix):
    assume(varied(matrix))
    for level in ("ordinal", "interval"):
        turned = krippendorff_alpha(votes_of(matrix, STARS[::-1]), level)
        assert turned == pytest.approx(krippendorff_alpha(votes_of(matrix), level))


@pytest.mark.parametrize("smoothing", [0, 1])
def test_two_classes_and_an_unused_third_give_the_two_class_results(smoothing):
    two = load_sample()
    three = two.assign(label=pd.Categorical(two["label"], [0, 1, 2]))
    for statistic in (krippendorff_alpha, fleiss_kappa, raw_agreement, alpha_interval):
        assert statistic(three) == pytest.approx(statistic(two))
    assert hard_targets(three).tolist() == hard_targets(two).tolist()
    general, special = (dawid_skene(votes, 10, tol=0, smoothing=smoothing) for votes in (three, two))
    assert general.posterior[1].to_numpy() == pytest.approx(special.posterior.to_numpy(), abs=1e-7)
    assert general.prevalence[2] == 0
    for name, matrix in general.confusions.items():
        assert matrix.loc[2].isna().all()
        assert matrix.iloc[:2, :2].to_numpy() == pytest.approx(special.confusions[name].to_numpy())
        assert matrix.loc[1, 1] == pytest.approx(special.annotators.loc[name, "sensitivity"])


def test_dawid_skene_finds_who_mixes_up_which_classes():
    matrix, quality = raters()
    matrix[:, 0] = np.where(quality == 2, 5, quality)
    fitted = dawid_skene(votes_of(matrix))
    assert fitted.converged
    assert fitted.confusions[0].to_numpy() == pytest.approx(np.eye(5)[[0, 4, 2, 3, 4]], abs=0.03)
    assert fitted.annotators.loc[0, "accuracy"] == pytest.approx(np.mean(quality != 2), abs=0.02)
    assert np.mean(fitted.posterior.idxmax(axis=1) == quality) > 0.99


@pytest.mark.neural
@pytest.mark.filterwarnings("ignore:The .* keyword")
def test_dawid_skene_matches_crowd_kit():
    from crowdkit.aggregation import DawidSkene

    votes = votes_of(raters(400, 12)[0]).sample(frac=0.4, random_state=0)
    crowd = votes.astype({"label": int}).set_axis(["task", "worker", "label"], axis=1)
    peer, ours = DawidSkene(n_iter=20, tol=-np.inf).fit(crowd), dawid_skene(votes, 20, tol=0)
    assert ours.posterior.to_numpy() == pytest.approx(peer.probas_.reindex_like(ours.posterior), abs=1e-6)
    assert ours.confusions[3].to_numpy() == pytest.approx(peer.errors_.loc[3].T.loc[STARS, STARS], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_habits_on_a_scale_are_named(seed):
    matrix, quality = raters(people=16, seed=seed)
    matrix[:, 0], matrix[:, 1] = np.maximum(matrix[:, 0] - 1, 1), np.minimum(matrix[:, 1] + 1, 5)
    matrix[:, 2], matrix[:, 3] = np.clip(matrix[:, 2], 2, 4), np.array([0, 1, 1, 3, 5, 5])[quality]
    matrix[:, 4], matrix[:, 5], matrix[:, 6] = 6 - quality, np.roll(quality, 1), 3
    planted = ["leans low", "leans high", "avoids the ends", "favours the ends"]
    planted += ["flipped", "random", "always the same"]
    assert compare_with_others(votes_of(matrix))["verdict"].tolist() == planted + ["nothing unusual"] * 9


@pytest.mark.parametrize("seed", range(3))
def test_habits_among_classes_are_named(seed):
    matrix, quality = raters(people=9, seed=seed)
    matrix[::3, 0], matrix[:, 1] = 4, np.roll(quality, 1)
    table = compare_with_others(votes_of(matrix, ordered=False))
    assert table["verdict"].tolist() == ["favours one class", "random"] + ["nothing unusual"] * 7
    assert table.loc[0, "favourite"] == 4


def test_the_annotator_tables_by_hand():
    votes = votes_of([[1, 2, 4], [3, 5, 5], [2, nan, nan]])
    assert annotator_table(votes).loc[0].tolist() == pytest.approx([3, 1, 1 / 3, 2, -1, 1 / 3])
    against = compare_with_others(votes).loc[0]
    assert against[["overlap", "agreement", "lean", "own_ends", "others_ends"]].tolist() == [
        2,
        0,
        -2,
        0.5,
        0.5,
    ]
    assert class_shares(votes).loc[2].tolist() == [0, 0, 0, 0.5, 0.5]
    assert set(vote_patterns(votes).index) == {"1 2 4", "3 5 5", "2 - -"}


def test_binarise():
    votes = votes_of([[1, 3, 4], [5, 5, 2]]).assign(source="app")
    assert binarise(votes, positive=[4, 5]).equals(votes.assign(label=[0, 0, 1, 1, 1, 0]))


def test_votes_with_no_annotator_give_what_needs_only_counts():
    votes = votes_of(WORKED)
    nameless = votes.drop(columns="annotator")
    assert validate_votes(nameless, repeats="last").equals(nameless)
    assert document_table(nameless).equals(document_table(votes))
    assert krippendorff_alpha(nameless) == krippendorff_alpha(votes)
    for needs_names in (dawid_skene, annotator_table, compare_with_others, pairwise_agreement):
        with pytest.raises(ValueError, match="needs to know who voted"):
            needs_names(nameless)


def test_one_class_throughout_is_undefined():
    with pytest.warns(UndefinedStatisticWarning, match="same label"):
        assert np.isnan(krippendorff_alpha(votes_of([[3, 3], [3, 3], [5, nan]])))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: krippendorff_alpha(votes_of(WORKED, ordered=False), "ordinal"), "no order"),
        (lambda: cohen_kappa(votes_of(WORKED, ordered=False), 0, 1, "linear"), "no order"),
        (lambda: hard_targets(votes_of(WORKED, ordered=False), rule="median"), "no order"),
        (lambda: krippendorff_alpha(votes_of(WORKED - 3, range(-2, 3)), "ratio"), "0 or more"),
        (lambda: krippendorff_alpha(votes_of(WORKED), "ranked"), "'ordinal'"),
        (lambda: alpha_interval(votes_of(WORKED), level="ordinal"), "measurement='ordinal'"),
        (lambda: binarise(votes_of(WORKED), ["5"]), "not among the classes"),
        (lambda: binarise(votes_of(WORKED), STARS), "leave some out"),
        (lambda: weighted_targets(votes_of(WORKED), pd.Series([1, 1, 1, 1])), "binarise"),
        (lambda: soft_targets(votes_of(WORKED).astype({"label": int})), "pd.Categorical"),
        (lambda: soft_targets(votes_of(WORKED, range(102))), "limit is 101"),
        (
            lambda: soft_targets(votes_of(WORKED).reindex(range(42)).fillna({"document": 0, "annotator": 9})),
            "Row 41",
        ),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
