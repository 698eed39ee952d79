"""How unsure a model is of each document, where its errors lie, and what a human review would catch."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Floats, as_finite, as_labels, as_probabilities, require_same_length
from ..labels.targets import vote_variance
from ._inputs import binary_labels, require_aligned

_OUTCOMES = ["true negative", "false negative", "false positive", "true positive"]


def head_variance(probabilities: ArrayLike) -> Floats:
    """Return the variance of the heads' predicted votes, from 0 to 0.25, given `predict_heads`' (N, heads).

    A head votes 1 when its probability is at least a half.
    """
    return vote_variance((_columns(probabilities, "probabilities", "head") >= 0.5).mean(axis=1))


def softmax_uncertainty(probabilities: ArrayLike) -> Floats:
    """Return 1 minus the probability of the predicted class, from 0 to 0.5, given those (N,) of class 1."""
    p = as_probabilities(probabilities, "probabilities")
    return np.minimum(p, 1 - p)


def dropout_variance(samples: ArrayLike) -> Floats:
    """Return the variance of each document's probability over the passes of `sample_proba`, (N, passes)."""
    return np.asarray(_columns(samples, "samples", "pass").var(axis=1))


def outcomes(labels: ArrayLike, predictions: ArrayLike) -> pd.Categorical:
    """Name each 0/1 prediction "true negative", "false negative", "false positive" or "true positive"."""
    require_aligned(labels=labels, predictions=predictions)
    y, predicted = as_labels(labels, "labels"), as_labels(predictions, "predictions")
    require_same_length(labels=y, predictions=predicted)
    return pd.Categorical.from_codes(2 * predicted + y, categories=pd.Index(_OUTCOMES))


def review_curve(labels: ArrayLike, predictions: ArrayLike, uncertainty: ArrayLike) -> pd.DataFrame:
    """Return what happens if people review each document whose uncertainty is at least some `cutoff`.

    There is a row for reviewing nothing and one for each distinct uncertainty, so tied documents go together.
    `reviewed` is the share of documents sent, and `errors_left` the number of wrong predictions not sent.
    Interpolating between two rows gives the mean result of breaking that tie at random.
    `labels` may be what `majority_shares` gives, and a tied vote is then half an error.
    """
    require_aligned(labels=labels, predictions=predictions, uncertainty=uncertainty)
    y, predicted = binary_labels(labels), as_labels(predictions, "predictions")
    doubt = as_finite(uncertainty, "uncertainty")
    require_same_length(labels=y, predictions=predicted, uncertainty=doubt)
    negated, level = np.unique(-doubt, return_inverse=True)
    wrong = np.abs(y - predicted)
    caught = np.bincount(level, wrong).cumsum()
    return pd.DataFrame(
        {
            "cutoff": np.r_[np.inf, -negated],
            "reviewed": np.r_[0, np.bincount(level).cumsum()] / len(y),
            "errors_left": wrong.sum() - np.r_[0, caught],
        }
    )


def _columns(values: ArrayLike, name: str, column: str) -> Floats:
    table = as_finite(values, name, ndim=2)
    if table.shape[1] < 2:
        raise ValueError(f"{name} has a single {column}, so nothing can vary. Pass at least two columns.")
    if table.min() < 0 or table.max() > 1:
        raise ValueError(f"{name} must lie between 0 and 1. Pass probabilities, not logits.")
    return table
