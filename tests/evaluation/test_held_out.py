import numpy as np
import pandas as pd
import pytest

from helpers.evaluation.held_out import held_out_annotator


def table(rows, dtype=int):
    cast = [(document, label) for document, labels in enumerate(rows) for label in labels]
    return pd.DataFrame(cast, columns=["document", "label"]).astype({"label": dtype})


def test_two_classes_by_hand():
    # In 110, each 1 meets a tie, half positive and half negative, and the 0 meets a positive.
    votes = table([[1, 1, 1], [1, 1, 0], [0, 0, 0], [1]] * 20)
    result = held_out_annotator(votes, [0.9, 0.3, 0.1, 0.0] * 20, threshold=0.2)
    assert result.documents == 60
    assert result.annotator["precision"].estimate == pytest.approx((1 + 1 / 3) / (1 + 2 / 3))
    assert result.annotator["recall"].estimate == pytest.approx((1 + 1 / 3) / (1 + 2 / 3))
    assert result.model["precision"].estimate == pytest.approx((1 + 2 / 3) / 2)
    assert result.model["recall"].estimate == 1
    gap = result.difference["f1"]
    assert gap.estimate == pytest.approx(10 / 11 - 0.8)
    assert 0 < gap.low < gap.estimate < gap.high


@pytest.mark.parametrize("ordered", [True, False])
def test_more_classes_by_hand(ordered):
    votes = table([[1, 1, 5]] * 4, pd.CategoricalDtype([1, 2, 5], ordered=ordered))
    result = held_out_annotator(votes, [[0.4, 0.3, 0.3]] * 4)
    assert result.annotator["accuracy"].estimate == pytest.approx(1 / 3)
    assert result.model["accuracy"].estimate == pytest.approx(2 / 3)
    assert ("mean_absolute_error" in result.model) == ordered
    if ordered:
        assert result.annotator["mean_absolute_error"].estimate == pytest.approx(8 / 3)
        assert result.model["mean_absolute_error"].estimate == pytest.approx(2 / 3 * 1 + 1 / 3 * 3)


def test_a_guesser_is_not_helped_by_their_own_vote():
    votes = table(np.random.default_rng(0).integers(2, size=(2000, 3)))
    assert held_out_annotator(votes, [0.5] * 2000).annotator["f1"].estimate == pytest.approx(0.5, abs=0.03)


def test_single_votes_are_refused():
    with pytest.raises(ValueError, match="two votes"):
        held_out_annotator(table([[0], [1]]), [0.1, 0.9])
