import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from helpers import binarise, hard_targets, krippendorff_alpha, load_dices, load_vader
from helpers.labels.agreement import raw_agreement
from helpers.labels.budget import plan_budget


def table(labels, dtype=None):
    """Anonymous votes from an array with a row for each document."""
    documents = np.arange(len(labels)).repeat(labels.shape[1])
    return pd.DataFrame({"document": documents, "label": pd.Series(labels.ravel(), dtype=dtype)})


def simulated(documents, depth, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.random((documents, depth)) < rng.beta(0.5, 1, (documents, 1))).astype(int)


def test_a_large_pilot_gives_what_the_binomial_does():
    plan = plan_budget(table(simulated(4000, 5)), 3000).table
    shares = np.random.default_rng(1).beta(0.5, 1, 50_000)
    assert plan["documents"].to_dict() == {1: 3000, 2: 1500, 3: 1000, 5: 600, 7: 428, 9: 333}
    for n, row in plan.iterrows():
        yes = (binom.sf((n - 1) // 2, n, shares) + binom.sf(n // 2, n, shares)) / 2  # A tie is a toss-up.
        assert row["changed"] == pytest.approx(np.mean(2 * yes * (1 - yes)), abs=0.015)
        assert row["ceiling"] == pytest.approx(np.maximum(yes, 1 - yes).mean(), abs=0.015)


def test_the_margins_are_those_of_repeated_projects():
    row = plan_budget(table(simulated(2000, 3)), 900).table.loc[3]
    alphas = [krippendorff_alpha(table(simulated(300, 3, seed))) for seed in range(300)]
    assert row["alpha_margin"] == pytest.approx(1.96 * np.std(alphas), rel=0.15)
    for margin, accuracy in [("ceiling_margin", row["ceiling"]), ("widest_margin", 0.5)]:
        assert row[margin] == pytest.approx(np.ptp(binom.interval(0.95, 300, accuracy)) / 600, rel=0.1)


def test_one_vote_is_counted_from_the_pilot_and_has_no_alpha():
    votes = table(simulated(100, 3))
    row = plan_budget(votes, 500).table.loc[1]
    assert row["changed"] == pytest.approx(1 - raw_agreement(votes))
    assert np.isnan(row["alpha_margin"])


def test_a_larger_pilot_has_a_narrower_range():
    small, large = (plan_budget(table(simulated(size, 3)), 500).table for size in (50, 1000))
    for figure in ("changed", "ceiling"):
        wide, narrow = (plan[f"{figure}_high"] - plan[f"{figure}_low"] for plan in (small, large))
        assert (narrow < wide / 2).all()
        assert small[figure].between(small[f"{figure}_low"], small[f"{figure}_high"]).all()


def test_a_scale_is_merged_by_its_median_and_classes_by_their_plurality():
    # The middle class is the rarest, so it is the usual median and seldom the plurality.
    labels = np.random.default_rng(0).choice(["a", "b", "c"], (400, 9), p=[0.35, 0.3, 0.35])
    scale, classes = (
        plan_budget(table(labels, pd.CategoricalDtype([*"abc", "unused"], ordered)), 270)
        for ordered in (True, False)
    )
    assert scale.table.loc[9, "ceiling"] > classes.table.loc[9, "ceiling"] + 0.1
    assert "ordinal alpha" in scale.pilot
    assert "nominal alpha" in classes.pilot


@pytest.mark.parametrize(
    ("depth", "budget", "deepest", "reason"),
    [
        (2, 9000, 3, "5 votes or more: a pilot with 2 cannot see"),
        (3, 9000, 5, "7 votes or more: a pilot with 3 cannot see"),
        (3, 100, 3, "5 votes or more: 100 votes would cover fewer than 30"),
        (3, 30, 1, "2 votes or more: 30 votes would cover fewer than 30"),
    ],
)
def test_it_says_where_it_stops(depth, budget, deepest, reason):
    plan = plan_budget(table(simulated(60, depth)), budget)
    assert plan.table.index.max() == deepest
    assert reason in plan.limits[0]


def test_a_few_documents_with_many_votes_do_not_extend_its_reach():
    votes = pd.concat([table(simulated(60, 2)), table(simulated(5, 40))], ignore_index=True)
    assert plan_budget(votes, 9000).table.index.max() == 3


def test_names_row_order_and_single_votes_change_no_forecast():
    votes = table(simulated(80, 3))
    named = votes.assign(annotator=np.tile([*"ABC"], 80)).sample(frac=1, random_state=0)
    extra = pd.concat([named, pd.DataFrame({"document": [-1], "annotator": ["A"], "label": [1]})])
    plain, other = plan_budget(votes, 600), plan_budget(extra, 600)
    pd.testing.assert_frame_equal(plain.table, other.table)
    assert "Left out: 1 document with one vote." in other.pilot
    assert "only 3 annotators" in repr(other)
    assert "only 3 annotators" not in repr(plain)


def test_it_warns_of_a_pilot_that_may_be_chance():
    agreed = simulated(200, 2)
    assert "do not rely" not in plan_budget(table(agreed), 60).pilot
    assert "do not rely" in plan_budget(table(agreed ^ [0, 1]), 60).pilot


def test_a_pilot_with_a_handful_of_positive_votes_has_no_interval_for_alpha():
    pilot = plan_budget(table(np.array([[0, 0]] * 60 + [[0, 1]] * 5 + [[1, 1]])), 60).pilot
    assert "(too few cases for an interval)" in pilot
    assert "do not rely" in pilot


def test_a_huge_pilot_is_sampled_and_says_so():
    assert "from 5,000 of them" in plan_budget(table(simulated(6000, 2)), 60).pilot


@pytest.mark.parametrize(
    ("labels", "budget", "message"),
    [
        (simulated(200, 1), 500, "0 documents with two votes or more"),
        (simulated(29, 3), 500, "29 documents with two votes or more"),
        (np.array([[0, 0], [1, 1]] * 40 + [[0, 1]] * 4), 500, "differ on 4 of 84 documents"),
        (np.zeros((50, 3), dtype=int), 500, "differ on 0 of 50 documents"),
        (simulated(50, 3), 29, "budget is 29"),
        (simulated(50, 3), 500.5, "whole number"),
    ],
)
def test_it_refuses(labels, budget, message):
    with pytest.raises(ValueError, match=message):
        plan_budget(table(labels), budget)


@pytest.mark.parametrize(
    ("load", "beats_naive"),
    [
        pytest.param(lambda: binarise(load_vader(), [1, 2, 3, 4]), [1], marks=pytest.mark.needs("vader")),
        pytest.param(load_vader, [1, 3], marks=[pytest.mark.needs("vader"), pytest.mark.slow]),
        pytest.param(load_dices, [1, 3], marks=pytest.mark.needs("dices")),
    ],
    ids=["vader-two-classes", "vader-scale", "dices"],
)
def test_small_pilots_forecast_the_full_set(load, beats_naive):
    full, rng = load(), np.random.default_rng(0)
    raw_votes, dtype = np.stack(full.groupby("document")["label"].agg(list)), full["label"].dtype

    def changed(rows, n):
        first, second = (hard_targets(table(panel, dtype)) for panel in (rows[:, :n], rows[:, n : 2 * n]))
        return np.mean(first != second)

    drawn = rng.permuted(rng.choice(raw_votes, 8000), axis=1)
    real = pd.Series({n: changed(drawn, n) for n in (1, 3, 5)})
    errors, naive_errors, covered = [], [], []
    for pilot in drawn[:1200, :3].reshape(12, 100, 3):
        plan = plan_budget(table(pilot, dtype), 2000).table.loc[real.index]
        redrawn = np.take_along_axis(pilot.repeat(20, axis=0), rng.integers(3, size=(2000, 10)), axis=1)
        errors.append(abs(plan["changed"] - real))
        naive_errors.append([abs(changed(redrawn, n) - real[n]) for n in beats_naive])
        covered.append(real.between(plan["changed_low"], plan["changed_high"]))
    error = pd.DataFrame(errors).mean()
    assert error.max() < 0.06
    assert (error[beats_naive] < np.mean(naive_errors, axis=0)).all()
    assert np.mean(covered) > 0.75
