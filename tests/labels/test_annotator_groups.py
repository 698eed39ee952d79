import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers.labels.agreement import cohen_kappa, krippendorff_alpha
from helpers.labels.annotator_groups import GroupsTooSmallError, compare_groups

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from annotator_groups import rejections, simulate_groups

TASKS = ["two", "three", "scale"]


def simulated(**design):
    return simulate_groups(np.random.default_rng(0), **design)


@pytest.mark.parametrize("task", TASKS)
def test_rates_and_agreement_within_match_plain_pandas(task):
    votes, by = simulated(task=task, shift=1)
    found = compare_groups(votes, by, permutations=199)
    group = votes["annotator"].map(by)
    values = pd.get_dummies(votes["label"]) if task == "three" else votes[["label"]].astype(int)
    means = values.groupby([group, votes["document"]]).mean()
    common = means.loc["A"].index.intersection(means.loc["B"].index)
    assert found.groups.to_numpy().tolist() == [[10, len(common)]] * 2
    np.testing.assert_allclose(found.rates.loc["A"], means.loc["A"].loc[common].mean())
    np.testing.assert_allclose(found.others.loc["A"], found.rates.loc["B"])
    alpha = krippendorff_alpha(votes[group == "A"], "interval" if task == "scale" else "nominal")
    assert found.agreement["beyond_chance"][0] == pytest.approx(alpha)
    assert found.p_rates <= 0.025


@pytest.mark.filterwarnings("ignore:p_documents is undefined")
@pytest.mark.parametrize("task", TASKS)
def test_agreement_between_groups_of_one_is_cohens_kappa(task):
    votes, by = simulated(task=task, sizes=(1, 1), panels="one of each")
    found = compare_groups(votes, by, fewest=1, permutations=9)
    kappa = cohen_kappa(votes, 0, 1, "quadratic" if task == "scale" else None)
    assert found.agreement["beyond_chance"][1] == pytest.approx(kappa)
    assert (found.p_rates, np.isnan(found.p_documents)) == (1, True)


def test_being_shown_other_documents_is_no_difference():
    votes, by = simulated()
    theirs = pd.DataFrame({"document": np.arange(1000) // 2 + 1000, "annotator": np.arange(1000) % 10})
    both = [
        compare_groups(one, by, permutations=99)
        for one in (votes, pd.concat([votes, theirs.assign(label=1)]))
    ]
    pd.testing.assert_frame_equal(both[0].rates, both[1].rates)
    assert both[0].p_rates == pytest.approx(both[1].p_rates, abs=0.05)


def test_groups_with_equal_rates_can_differ_in_their_documents():
    found = compare_groups(*simulated(taste=1.5), permutations=199)
    within, between, other = found.agreement["beyond_chance"]
    assert found.p_documents <= 0.01 < found.p_rates
    assert between < min(within, other)


@pytest.mark.slow
@pytest.mark.parametrize("panels", ["random", "two of each"])
def test_the_level_holds_where_a_test_over_votes_does_not(panels):
    rates, documents, over_votes = rejections(100, permutations=59, panels=panels)
    assert max(rates, documents) <= 0.11  # 5%, and under three standard errors
    assert over_votes >= 0.18


@pytest.mark.parametrize(
    "design",
    [{"sizes": (5, 30), "panels": "random three"}, {"panels": "own documents", "spread": (0.5, 0.5)}],
    ids=["24% on the shared documents alone", "40% on all documents alone"],
)
def test_the_choice_of_documents_raises_no_false_alarms(design):
    assert rejections(40, permutations=19, **design)[:2].max() <= 0.125


@pytest.mark.slow
def test_panels_balanced_by_group_raise_no_false_alarms():
    assert rejections(500, seed=11, permutations=59, panels="two of each")[1] < 0.07


def test_reviews_are_not_compared():
    votes, by = simulated()
    answers = votes.drop_duplicates("document").assign(annotator=99, label=1, from_review=True)
    plain = compare_groups(votes, by, permutations=9)
    reviewed = compare_groups(
        pd.concat([votes, answers]), pd.concat([by, pd.Series({99: "A"})]), permutations=9
    )
    assert reviewed.rates.equals(plain.rates)


@pytest.mark.parametrize(
    ("names", "sizes", "pooled", "left_out"),
    [
        (["A"] * 10 + ["B"] * 9 + ["C"], {"A": 10, "B and others": 10}, "B and others", 0),
        (["A"] * 8 + ["B"] * 7 + [*"CCDEF"], {"A": 8, "B": 7, "all others": 5}, "all others", 0),
        # People with no group do not fill the pool: the account of the reading names them.
        (["A"] * 8 + ["B"] * 7 + ["C", None, "", " ", None], {"A": 8, "B and others": 8}, "B and others", 4),
        (["Red"] * 7 + [" red", "RED "] + ["Blue"] * 11, {"Blue": 11, "Red": 9}, None, 0),
    ],
)
def test_small_groups_are_pooled_and_never_left_as_a_remainder(names, sizes, pooled, left_out):
    found = compare_groups(simulated()[0], pd.Series(names), permutations=9)
    assert (found.groups["annotators"].to_dict(), found.pooled, found.left_out) == (sizes, pooled, left_out)


def test_a_figure_that_rests_on_few_of_a_group_is_hidden():
    votes, by = simulated(panels="one of each")
    extra = pd.DataFrame({"document": np.arange(200) // 2 + 1000, "annotator": [0, 1] * 100, "label": 1})
    with pytest.warns(match="three votes"):
        within = compare_groups(pd.concat([votes, extra]), by, permutations=9).agreement.iloc[0]
    assert (within["documents"], np.isnan(within["raw"])) == (100, True)


def test_refusals():
    votes, by = simulated()
    with pytest.raises(GroupsTooSmallError, match="two groups of 5"):
        compare_groups(votes, pd.Series(["A"] * 16 + ["B"] * 4))
    with pytest.raises(GroupsTooSmallError):
        compare_groups(votes[votes["document"] % 2 == votes["annotator"] // 10], by)
    with pytest.raises(ValueError, match="more than one value of 'document'"):
        compare_groups(votes, votes.set_index("annotator")["document"])
    with pytest.raises(ValueError, match="needs to know who voted"):
        compare_groups(votes.drop(columns="annotator"), by)
    with pytest.raises(ValueError, match="Series of groups"):
        compare_groups(votes, "team")
