"""The uncertainty measures, on cases worked by hand."""

import numpy as np
import pandas as pd
import pytest

from helpers.evaluation.uncertainty import (
    dropout_variance,
    head_variance,
    outcomes,
    review_curve,
    softmax_uncertainty,
)


def test_head_variance_is_that_of_votes_not_probabilities():
    assert head_variance([[0.6, 0.9, 0.5], [0.49, 0.51, 0.51]]) == pytest.approx([0, 2 / 9])


def test_softmax_uncertainty_treats_the_classes_alike():
    assert softmax_uncertainty([0, 0.2, 0.5, 0.8]) == pytest.approx([0, 0.2, 0.5, 0.2])


def test_dropout_variance():
    assert dropout_variance([[0.2, 0.4], [0.5, 0.5]]) == pytest.approx([0.01, 0])


def test_outcomes():
    named = outcomes([1, 0, 1, 0], [1, 1, 0, 0])
    assert list(named) == ["true positive", "false positive", "false negative", "true negative"]


def test_review_takes_tied_documents_together():
    curve = review_curve([1, 0, 1, 0], [0, 0, 0, 1], [0.1, 0.3, 0.3, 0.0])
    assert curve.to_numpy().tolist() == [[np.inf, 0, 3], [0.3, 0.5, 2], [0.1, 0.75, 1], [0, 1, 0]]


@pytest.mark.parametrize("prediction", [0, 1])
def test_a_tied_vote_is_half_an_error(prediction):
    assert review_curve([0.5, 1], [prediction, 0], [0.2, 0.1])["errors_left"].tolist() == [1.5, 1, 0]


def test_review_of_a_perfect_model():
    assert review_curve([1, 0], [1, 0], [0.1, 0.2])["errors_left"].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (head_variance, [[[0.2], [0.9]]], "single head"),
        (head_variance, [[[-2.0, 3.0]]], "not logits"),
        (dropout_variance, [[0.2, 0.4]], "2 dimension"),
        (outcomes, [[0, 1], [0.2, 0.9]], "0 or 1"),
        (outcomes, [pd.Series([0, 1]), pd.Series([0, 1], index=[1, 0])], "different orders"),
        (review_curve, [[0, 1], [0, 1], [0.1]], "same length"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
