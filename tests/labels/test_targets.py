import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import document_table, hard_targets, label_analysis, soft_targets
from helpers.labels.annotators import annotator_table, vote_patterns
from helpers.labels.targets import count_ties, entropy, vote_variance

RECORDS = [("x", "a", 0), ("x", "b", 1), ("x", "c", 1), ("tie", "a", 1), ("tie", "b", 0), ("lone", "c", 0)]
VOTES = pd.DataFrame(RECORDS, columns=["document", "annotator", "label"])


def test_a_missing_vote_is_not_a_zero():
    assert soft_targets(VOTES).to_dict() == {"x": 2 / 3, "tie": 0.5, "lone": 0}


@pytest.mark.parametrize(("ties", "tie"), [("positive", {"tie": 1}), ("negative", {"tie": 0}), ("drop", {})])
@given(order=st.permutations(range(len(VOTES))))
def test_a_tie_follows_the_policy_in_any_row_order(ties, tie, order):
    votes = VOTES.iloc[order]
    assert hard_targets(votes, ties=ties).to_dict() == {"x": 1, "lone": 0} | tie
    assert document_table(votes, ties=ties)["hard"].to_dict() == {"x": 1, "lone": 0} | tie
    assert count_ties(votes) == 1


def test_an_unknown_tie_rule_is_refused():
    with pytest.raises(ValueError, match="ties is 'random'"):
        hard_targets(VOTES, ties="random")


def test_label_analysis():
    assert label_analysis(iter(RECORDS)) == {
        "x": {"count": 3, "positive": 2, "disagreement": 1 / 3},
        "tie": {"count": 2, "positive": 1, "disagreement": 0.5},
        "lone": {"count": 1, "positive": 0, "disagreement": 0},
    }
    assert label_analysis([]) == {}
    assert list(label_analysis([(1, "a", 1), ("1", "a", 0), ((1, 2), "a", 0)])) == [1, "1", (1, 2)]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([("d", "a")], "Record 0"),
        ([("d", "a", 2)], "label 2"),
        ([("d", "a", 1)] * 2, "'a' voted more than once"),
    ],
)
def test_label_analysis_refuses_bad_records(records, message):
    with pytest.raises(ValueError, match=message):
        label_analysis(records)


def test_document_table_keeps_metadata():
    row = document_table(VOTES.assign(text=VOTES["document"].str.upper())).loc["x"].to_dict()
    assert row == {"text": "X", "count": 3, "positive": 2, "soft": 2 / 3, "hard": 1, "disagreement": 1 / 3}


@given(st.lists(st.integers(0, 1), min_size=1, max_size=9))
def test_entropy_and_variance_match_scipy_and_numpy(labels):
    share = np.mean(labels)
    assert entropy([share])[0] == pytest.approx(stats.entropy([share, 1 - share], base=2))
    assert vote_variance([share])[0] == pytest.approx(np.var(labels))


def test_annotator_bias_is_over_what_they_labelled():
    table = annotator_table(VOTES)
    assert table["bias"].to_dict() == {"a": -0.25, "b": -0.25, "c": 0}
    assert table["coverage"].tolist() == [2 / 3] * 3


def test_vote_patterns_mark_missing_votes():
    assert vote_patterns(VOTES).to_dict() == {"011": 1, "10-": 1, "--0": 1}
