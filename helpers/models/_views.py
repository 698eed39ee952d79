"""What the two baselines share: three views of the same n-grams, a penalty for each, and their blend."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from .._common.arrays import Floats, Ints, as_finite, as_texts
from ._fitting import Objective
from .features import TextFeatures

Triple: TypeAlias = tuple[float, float, float]

EVEN_BLEND = (1 / 3, 1 / 3, 1 / 3)
ITERATIONS = 12  # For each C. Every fit starts from the last, so few are needed.
_BLEND_PENALTY = 20.0  # Set against the summed validation loss, so it fades as the validation part grows.
_SMOOTHING = 0.6  # Pseudo-counts added to each n-gram's counts.
_MIN_CONTRAST = 0.15  # Fainter n-grams add little but time, and they are the commonest.
_BATCH_CHARACTERS = 500_000


class Member(NamedTuple):
    """One view's model, with its weights expressed on the unscaled features."""

    C: float
    weights: Floats
    bias: Any

    def logits(self, X: sparse.csr_array) -> Floats:
        return np.asarray(X @ self.weights + self.bias)


def check_triples(C: Triple, blend: Triple) -> None:
    for name, values in [("C", C), ("blend", blend)]:
        if len(as_finite(values, name)) != 3:
            raise ValueError(f"{name} is {values!r}, but it needs three numbers, one for each view.")
    if min(C) <= 0:
        raise ValueError(f"C is {C!r}, but every value must be above 0.")


def view_scales(features: TextFeatures, contrast: Floats) -> list[Floats]:
    """Return three ways to scale the columns. The larger a column, the less its weight is penalised."""
    words = features.word_columns_.astype(np.float64)
    return [words, 1 - words, np.where(contrast < _MIN_CONTRAST, 0, contrast) / features.idf_]


def log_count_ratio(present: sparse.csr_array, y: Floats) -> Floats:
    """Naive Bayes's log of how much commoner each n-gram is in the positive class than in the negative."""
    positive, negative = (present.T @ np.column_stack([y, 1 - y])).T
    share = positive.sum() / (positive.sum() + negative.sum())
    return np.asarray(np.log(positive / share + _SMOOTHING) - np.log(negative / (1 - share) + _SMOOTHING))


class View:
    """The training features, `X`, with their columns scaled and those scaled to nothing left out."""

    def __init__(self, X: sparse.csr_array, scale: Floats) -> None:
        # Where no n-gram tells the classes apart, the view has nothing to prefer.
        self._scale = scale if scale.any() else np.ones_like(scale)
        self._columns: Ints = np.flatnonzero(self._scale)
        self.X = X[:, self._columns]
        self.X.data *= self._scale[self._columns][self.X.indices]
        # Rows of typical norm 1 let one grid of C serve all views.
        self._size = np.sqrt(self.X.data @ self.X.data / X.shape[0])
        self.X.data /= self._size

    def unscale(self, weights: Floats) -> Floats:
        """Return weights on the view's columns, (columns, ...), as weights on the unscaled features."""
        unscaled = np.zeros((len(self._scale), *weights.shape[1:]))
        unscaled[self._columns] = (weights.T * self._scale[self._columns]).T / self._size
        return unscaled


def refit(
    path: Callable[[Floats, list[float]], Iterator[Member]],
    scales: list[Floats],
    C: Triple,
    grid: tuple[float, ...],
) -> list[Member]:
    """Return each view's model for its C, reached along the grid so that it is the one that tuning found."""
    members = []
    for scale, last in zip(scales, C, strict=True):
        *_, member = path(scale, [*(smaller for smaller in grid if smaller < last), last])
        members.append(member)
    return members


def best_on_path(path: Iterator[Member], summed_loss: Callable[[Member], float], usual_C: float) -> Member:
    """Follow the path until the validation loss stops falling."""

    def cost(member: Member) -> float:
        # The second term keeps a handful of validation documents from choosing an extreme.
        return summed_loss(member) + float(np.log10(member.C / usual_C)) ** 2 / 2

    best = next(path)
    for member in path:
        if cost(member) >= cost(best):
            break
        best = member
    return best


def best_blend(summed_loss: Objective, offsets: int = 0) -> list[float]:
    """Return the three views' weights, then any offsets, with an L2 penalty for leaving a plain average."""
    average = np.array([*EVEN_BLEND, *[0.0] * offsets])

    def objective(parameters: Floats) -> tuple[float, Floats]:
        (loss, gradient), shift = summed_loss(parameters), parameters - average
        return loss + _BLEND_PENALTY / 2 * float(shift @ shift), gradient + _BLEND_PENALTY * shift

    bounds = [(0, np.inf)] * 3 + [(-np.inf, np.inf)] * offsets
    return list(minimize(objective, average, jac=True, bounds=bounds).x.tolist())


def project(features: TextFeatures, texts: Iterable[str], weights: Floats) -> Floats:
    """Return the texts' features times `weights`, (D, ...), taking a batch at a time to bound memory."""
    strings = as_texts(texts)
    products = np.empty((len(strings), *weights.shape[1:]))
    batches = np.cumsum([len(text) + 1 for text in strings]) // _BATCH_CHARACTERS
    for start, end in pairwise([*np.unique(batches, return_index=True)[1], len(strings)]):
        products[start:end] = features.transform(strings[start:end]) @ weights
    return products
