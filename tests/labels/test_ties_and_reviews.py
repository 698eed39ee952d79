import numpy as np
import pandas as pd
import pytest

from helpers import binarise, document_table, hard_targets, krippendorff_alpha, simulate
from helpers.data.votes import planned_votes
from helpers.labels.agreement import alpha_interval, pairwise_agreement, raw_agreement
from helpers.labels.annotators import annotator_table, vote_patterns
from helpers.labels.quality import compare_with_others
from helpers.labels.targets import count_ties, majority_shares

STARS = pd.CategoricalDtype([1, 2, 3, 4, 5], ordered=True)
TOPICS = pd.CategoricalDtype(["a", "b", "c", "d"])


def repeated(labels, documents, dtype=int):
    table = pd.DataFrame({"document": np.repeat(documents, len(labels)), "label": labels * len(documents)})
    return table.astype({"label": dtype})


def one_document(planned, answers, dtype=int):
    votes = repeated([*planned, *answers], ["x"], dtype)
    return votes.assign(from_review=votes.index >= len(planned))


@pytest.mark.parametrize(("labels", "dtype"), [([0, 1], int), (["a", "b", "d"], TOPICS), ([2, 5], STARS)])
def test_a_tie_favours_no_class(labels, dtype):
    votes = repeated(labels, range(3000), dtype)
    shares = hard_targets(votes).value_counts(normalize=True)
    assert shares[shares > 0].to_dict() == pytest.approx(dict.fromkeys(labels, 1 / len(labels)), abs=0.03)
    assert document_table(votes)["hard"].equals(hard_targets(votes))


def test_the_draw_depends_on_the_id_alone():
    votes = repeated([0, 1], range(12))
    drawn = hard_targets(votes)
    # Exported labels and stored splits rest on these, on any machine and version of pandas.
    assert drawn.tolist() == [1, 1, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1]
    assert hard_targets(votes[::-1]).sort_index().equals(drawn)
    assert hard_targets(votes[10:]).equals(drawn[5:])
    assert hard_targets(votes.astype({"document": str})).tolist() == drawn.tolist()


def test_a_score_gets_equal_parts_of_each_tied_class():
    assert majority_shares(one_document([0, 1], [])).tolist() == [0.5]
    assert majority_shares(one_document([0, 1, 1], [])).tolist() == [1]
    assert majority_shares(one_document([*"aabbc"], [], TOPICS)).loc["x"].tolist() == [0.5, 0.5, 0, 0]
    assert majority_shares(one_document([1, 2, 4, 4], [], STARS)).loc["x"].tolist() == [0, 0.5, 0, 0.5, 0]


@pytest.mark.parametrize(
    ("planned", "answers", "dtype", "label"),
    [
        ([0], [1], int, 1),
        ([1], [0], int, 0),
        ([1, 1, 0], [0], int, 0),
        ([0, 0, 1], [1], int, 1),
        ([1, 1], [0], int, 1),
        ([1, 1, 1], [0, 0], int, 1),
        ([*"dda"], ["a"], TOPICS, "a"),
        ([5], [2], STARS, 2),
        ([2, 4, 5], [1], STARS, 2),
        ([1, 2, 4], [5], STARS, 4),
        ([2, 2], [5], STARS, 2),
    ],
)
@pytest.mark.parametrize("ties", ["draw", "first", "last", "drop"])
def test_an_answer_is_one_more_vote_that_wins_a_tie(planned, answers, dtype, label, ties):
    assert hard_targets(one_document(planned, answers, dtype), ties=ties).tolist() == [label]


def test_reviewers_can_tie_too():
    assert count_ties(one_document([0, 1], [0, 1])) == 1
    assert majority_shares(one_document([*"aabc"], [*"bc"], TOPICS)).loc["x"].tolist() == [0, 0.5, 0.5, 0]


@pytest.fixture(scope="module")
def planned():
    return simulate(200, seed=0).votes[["document", "annotator", "label"]]


@pytest.mark.parametrize("measure", [krippendorff_alpha, alpha_interval, raw_agreement])
def test_agreement_ignores_answers(planned, measure):
    answers = planned.drop_duplicates("document").head(60).assign(annotator="R", from_review=True)
    assert measure(pd.concat([planned, answers.assign(label=1 - answers["label"])])) == measure(planned)


@pytest.mark.parametrize("table", [annotator_table, compare_with_others, pairwise_agreement, vote_patterns])
def test_annotators_are_compared_on_what_they_first_said(planned, table):
    own = planned.index < 50
    second_thoughts = planned.assign(
        label=planned["label"].mask(own, 1), from_review=own, replaced_label=planned["label"].where(own)
    )
    answers = planned.drop_duplicates("document").tail(60).assign(annotator="R", label=0, from_review=True)
    reviewed = pd.concat([second_thoughts, answers], ignore_index=True)
    assert table(reviewed).equals(table(planned))
    assert planned_votes(reviewed).equals(planned)


def test_a_replaced_label_is_binarised_with_the_rest():
    votes = one_document([2], [1], STARS).assign(replaced_label=[None, 5])
    assert planned_votes(binarise(votes, [4, 5]))["label"].tolist() == [0, 1]


def test_two_annotators_who_split_have_opposite_biases():
    votes = repeated([0, 1], range(10)).assign(annotator=["a", "b"] * 10)
    assert annotator_table(votes)["bias"].tolist() == [-0.5, 0.5]


def test_a_column_of_that_name_must_mark_answers():
    with pytest.raises(ValueError, match="'amazon' under 'from_review'"):
        hard_targets(one_document([0, 1], []).assign(from_review="amazon"))
