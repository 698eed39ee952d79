import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from helpers._common.arrays import as_features, as_finite, as_labels, as_probabilities, as_texts
from helpers.data.votes import EncodedVotes, encode_votes, from_wide, to_wide, validate_votes


def table(*rows, columns=("document", "annotator", "label")):
    return pd.DataFrame(rows, columns=columns)


@pytest.mark.parametrize(
    ("votes", "message"),
    [
        ([("d", "a", 1)], "DataFrame, not a list"),
        (table(), "no rows"),
        (table(("d", "a"), columns=["document", "annotator"]), "no column 'label'"),
        (table(("d", "a", 1), ("d", "b", 2)), "Row 1 has the label 2"),
        (table(("d", "a", 0.5)), "label 0.5"),
        (table(("d", "a", "1")), "label '1'"),
        (table(("d", "a", np.inf)), "label inf"),
        (table(("d", "a", 1), ("d", "b", None)), "Row 1 .* missing vote is a missing row"),
        (table(("d", "a", 1), ("d", "b", None)).astype({"label": "Int64"}), "missing vote"),
        (table(("d", "a", 1), (None, "a", 1)), "Row 1 has no document"),
        (table(("d", None, 1)), "Row 0 has no annotator"),
        (table((7, "a", 1), (7, "b", 1), (7, "a", 1)), "Annotator 'a' voted more than once on document 7 "),
    ],
)
@pytest.mark.parametrize("function", [validate_votes, encode_votes])
def test_bad_tables_are_refused_with_the_cause(function, votes, message):
    with pytest.raises(ValueError, match=message):
        function(votes)


@pytest.mark.parametrize(("repeats", "labels"), [("first", [1, 1]), ("last", [1, 0])])
def test_a_named_rule_keeps_one_of_two_votes(repeats, labels):
    votes = table(("d", "a", 1), ("d", "b", 1), ("d", "a", 0))
    assert validate_votes(votes, repeats=repeats)["label"].tolist() == labels
    assert len(votes) == 3


def test_an_unknown_rule_is_refused():
    with pytest.raises(ValueError, match="repeats is 'mean'"):
        validate_votes(table(("d", "a", 1)), repeats="mean")


def test_one_document_cannot_have_two_texts():
    with pytest.raises(ValueError, match=r"'d' has one text in row 0 and another in row 1"):
        validate_votes(table(("d", "a", 1), ("d", "b", 1)).assign(text=["one", "two"]))


@pytest.mark.parametrize("labels", [[True, False], [1.0, 0.0], pd.Categorical([1, 0])])
def test_other_spellings_of_zero_and_one(labels):
    checked = validate_votes(table(("d", "a", 1), ("d", "b", 0)).assign(label=labels))
    assert checked["label"].tolist() == [1, 0]
    assert checked["label"].dtype == np.int64


def test_an_empty_cell_in_a_wide_table_is_no_vote():
    wide = pd.DataFrame({"document": ["x", "y"], "a": [1, 0], "b": [np.nan, 1], "text": ["ex", "why"]})
    votes = from_wide(wide, ["a", "b"])
    assert votes.to_numpy().tolist() == [["x", "a", 1, "ex"], ["y", "a", 0, "why"], ["y", "b", 1, "why"]]
    np.testing.assert_array_equal(to_wide(votes), wide[["a", "b"]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: as_finite([1, np.nan], "z"), r"z\[1\] is nan"),
        (lambda: as_finite([], "z"), "z is empty"),
        (lambda: as_finite([[1], [1, 2]], "z", ndim=2), "regular array"),
        (lambda: as_probabilities([0, 1.5], "p"), r"p\[1\] is 1.5"),
        (lambda: as_labels([0.5], "y"), "0 or 1"),
        (lambda: as_features(sparse.csr_matrix([[0, 0], [0, np.inf]])), r"features\[1, 1\] is inf"),
        (lambda: as_texts("one text"), "single string"),
        (lambda: as_texts(["one", None]), r"texts\[1\] is None"),
        (lambda: as_texts(pd.DataFrame({"text": ["one"]})), "not a table"),
    ],
)
def test_bad_arrays_are_refused_with_the_position(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_votes_built_from_counts_have_those_counts():
    counts = np.array([[2, 0, 1], [0, 0, 0], [0, 4, 0]])
    votes = EncodedVotes.from_counts(counts, ["low", "middle", "high"], ordered=True)
    assert votes.counts.tolist() == counts.tolist()
    assert votes.anonymous
    assert votes.decode(votes.labels).tolist() == ["low", "low", "high", *["middle"] * 4]
