"""Three token classifiers that see an essay in different ways, and so make different mistakes.

Each `fit_` function takes labelled essays and returns a `Tagger`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from .._common.arrays import Floats, Ints
from ._features import shape_view, subword_offsets, subword_view, word_view
from .alignment import align, owning_tokens
from .essays import Essay
from .focal import focal_loss
from .tags import CLASSES

_View = Callable[[Essay], Ints]


class Tagger(Protocol):
    """A trained token classifier."""

    def predict_proba(self, essays: Sequence[Essay]) -> Floats:
        """Probabilities of `CLASSES` for the tokens of all the essays, laid end to end, shape (tokens, 8)."""


def _number_rows(table: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in order of appearance, and each row's place among them."""
    whole_rows = np.ascontiguousarray(table).view(f"V{table.itemsize * table.shape[1]}")
    places, _ = pd.factorize(whole_rows.ravel().astype(object))
    return table[np.unique(places, return_index=True)[1]], places


def _distinct_rows(view: _View, essays: Sequence[Essay], classes: list[Ints]) -> tuple[Ints, Ints, Ints]:
    """Rows, their classes and their counts. A counted row trains as its copies would, for less work."""
    if not any(part.any() for part in classes) or all(part.all() for part in classes):
        raise ValueError("The training essays need both PII and other tokens. Add essays with each.")
    table = np.column_stack([np.vstack([view(e) for e in essays]), np.concatenate(classes)])
    distinct, places = _number_rows(table)
    return distinct[:, :-1], distinct[:, -1], np.bincount(places)


def _probabilities(model: Any, view: _View, essays: Sequence[Essay]) -> Floats:
    """A column for every class, including those that training never saw."""
    views = [view(essay) for essay in essays]
    if not any(map(len, views)):
        return np.zeros((0, len(CLASSES)))
    distinct, places = _number_rows(np.vstack(views))
    probabilities = np.zeros((len(distinct), len(CLASSES)))
    probabilities[:, model.classes_] = model.predict_proba(distinct)
    return probabilities[places]


@dataclass(frozen=True)
class _Softmax:
    encoder: OneHotEncoder
    weights: Floats
    bias: Floats
    classes_ = range(len(CLASSES))

    def predict_proba(self, rows: Ints) -> Floats:
        return np.asarray(softmax(self.encoder.transform(rows) @ self.weights + self.bias, axis=1))


@dataclass(frozen=True, repr=False)
class _TokenTagger:
    model: Any
    view: _View

    def predict_proba(self, essays: Sequence[Essay]) -> Floats:
        return _probabilities(self.model, self.view, essays)


@dataclass(frozen=True, repr=False)
class _SubwordTagger:
    model: Any

    def predict_proba(self, essays: Sequence[Essay]) -> Floats:
        # Laid end to end, the essays are aligned in one call.
        starts = np.cumsum([0, *(len(essay.full_text) for essay in essays)])
        subwords, tokens = [np.empty((0, 2), dtype=np.int64)], [np.empty((0, 2), dtype=np.int64)]
        for essay, start in zip(essays, starts, strict=False):
            subwords.append(subword_offsets(essay) + start)
            tokens.append(essay.offsets + start)
        return align(_probabilities(self.model, subword_view, essays), np.vstack(subwords), np.vstack(tokens))


def _encoder() -> OneHotEncoder:
    """A rare word shares a column with the words that were never seen."""
    return OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=3)


def fit_word_tagger(essays: Sequence[Essay], *, gamma: float = 2.0, outside_weight: float = 0.1) -> Tagger:
    """A linear model of the words and word shapes near a token, trained with `focal_loss`.

    Args:
        outside_weight: The weight of the class O. The seven types have weight 1.
    """
    rows, classes, counts = _distinct_rows(word_view, essays, [essay.classes for essay in essays])
    encoder = _encoder()
    features = sparse.csr_array(encoder.fit_transform(rows))
    class_weights, tokens = np.r_[outside_weight, np.ones(len(CLASSES) - 1)], counts.sum()
    penalty = 0.1

    def summed_loss(flat: Floats) -> tuple[float, Floats]:
        parameters = flat.reshape(-1, len(CLASSES))
        weights, bias = parameters[:-1], parameters[-1]
        loss, slopes = focal_loss(features @ weights + bias, classes, gamma, class_weights, counts=counts)
        gradient = np.vstack(
            [tokens * (features.T @ slopes) + penalty * weights, tokens * slopes.sum(axis=0)]
        )
        return tokens * loss + penalty / 2 * np.sum(weights**2), gradient.ravel()

    start = np.zeros((features.shape[1] + 1) * len(CLASSES))
    with threadpool_limits(1, "blas"):  # On sparse features its threads only wait for each other.
        best = optimize.minimize(summed_loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    parameters = best.x.reshape(-1, len(CLASSES))
    return _TokenTagger(_Softmax(encoder, parameters[:-1], parameters[-1]), word_view)


def fit_subword_tagger(essays: Sequence[Essay]) -> Tagger:
    """Logistic regression on pieces of words, whose predictions reach the tokens through `align`."""
    labels = [essay.classes[owning_tokens(subword_offsets(essay), essay.offsets)] for essay in essays]
    rows, classes, counts = _distinct_rows(subword_view, essays, labels)
    model = make_pipeline(_encoder(), LogisticRegression(C=3, max_iter=500))
    with threadpool_limits(1):
        return _SubwordTagger(model.fit(rows, classes, logisticregression__sample_weight=counts))


def fit_shape_tagger(essays: Sequence[Essay]) -> Tagger:
    """Randomised trees on the length, case, digits and punctuation of nearby tokens."""
    rows, classes, counts = _distinct_rows(shape_view, essays, [essay.classes for essay in essays])
    trees = ExtraTreesClassifier(30, random_state=0)
    return _TokenTagger(trees.fit(rows, classes, sample_weight=counts), shape_view)
