"""From Python, as from the command, a column that is named as the time makes the split."""

import pytest

from helpers import read_votes, simulate


@pytest.fixture(scope="module")
def votes():
    return read_votes(simulate(60).votes[["document", "annotator", "label", "time"]], time="time")


def test_a_time_that_was_named_when_reading_splits_by_time(report, votes):
    assert report(votes)["split"]["by_time"]
    assert report(votes)["split"]["seed"] is None


def test_a_stored_random_split_stands(report, votes):
    assert report(votes, by_time=False)["split"]["seed"] == 0
    assert report(votes)["split"]["seed"] == 0
