"""A DataFrame goes in as the file of it would."""

import numpy as np
import pandas as pd
import pytest

from helpers import load_sample
from helpers.data.reading import read_votes

WIDE = pd.DataFrame(
    {
        "id": [7, 8, 2**60],
        "text": pd.Series(["One", "Two, too", None], dtype="string"),
        "Ann": [1.0, np.nan, 0.0],
        "Ben": pd.array([True, False, None]),
        "when": pd.to_datetime(["2024-01-02", "2024-01-03", "2024-01-01"]),
        "source": pd.Categorical(["web", None, "web"]),
    },
    index=[5, 5, 3],
)


def test_typed_columns_are_read_as_their_file_is_and_left_unchanged(write):
    before, options = WIDE.copy(), {"annotators": "Ann,Ben", "time": "when"}
    votes = read_votes(WIDE, **options)
    pd.testing.assert_frame_equal(votes, read_votes(write(WIDE.to_csv(index=False)), **options))
    pd.testing.assert_frame_equal(votes, read_votes(WIDE.set_index("id"), **options))
    pd.testing.assert_frame_equal(WIDE, before)


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ({"ann": 1, "ben": 0}, {}),
        ([{"v": 1, "by": "ann"}, {"v": 0, "by": "ben"}], {"votes": "said.v", "annotator": "said.by"}),
        # As Hugging Face's to_pandas gives a sequence of records.
        (
            {"v": np.array([1, 0]), "by": np.array(["ann", "ben"])},
            {"votes": "said.v", "annotator": "said.by"},
        ),
    ],
)
def test_nested_cells(triples, cell, options):
    votes = read_votes(pd.DataFrame({"id": ["x", "y"], "said": [cell, None]}), **options)
    assert triples(votes) == [("x", "ann", 1), ("x", "ben", 0)]


def test_a_vote_table_comes_back_as_it_is():
    sample = load_sample()[["document", "annotator", "label", "text"]].astype({"document": str})
    pd.testing.assert_frame_equal(read_votes(sample), sample)


def test_frames_beside_files_and_their_names_in_a_message(write):
    frame = pd.DataFrame({"id": ["y", "z"], "A1": ["yes", "yse"], "A2": ["no", "yes"]})
    assert len(read_votes([frame[:1], write("id,A1,A2\nx,yes,no\n")])) == 4
    with pytest.raises(ValueError, match="the DataFrame, row 1, column 'A1': 'yse'"):
        read_votes(frame)
    with pytest.raises(ValueError, match="the DataFrame is empty"):
        read_votes(frame[:0])
