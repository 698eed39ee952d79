"""Frozen sentence embeddings, and a logistic regression on them: the cheap step up from TF-IDF."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from ..._common.arrays import Floats, Ints
from .._vote_inputs import text_documents
from ..bce import bce, sigmoid, train_lbfgs
from ._networks import PooledEncoder
from .encoder import MINILM, ModelName, choose_device

_C_GRID = (1.0, 3.0, 10.0, 30.0, 100.0, 300.0)


class SentenceEmbedder:
    """A function from N texts to their embeddings, shape (N, D): mean token vectors, scaled to length 1.

    It can be the `features` of a `MultiAnnotatorModel`.

    Args:
        encoder: A Hugging Face name or a folder, as for `load_encoder`.
        max_length: The most tokens to read from a text. The rest are dropped.
        device: As for `choose_device`.
    """

    def __init__(
        self, encoder: ModelName = MINILM, *, max_length: int = 128, device: str | None = None
    ) -> None:
        self._pooled = PooledEncoder(encoder, max_length).to(choose_device(device))

    def __call__(self, texts: Iterable[str]) -> Floats:
        return np.asarray(normalize(self._pooled.in_batches(self._pooled, texts)))


@dataclass(frozen=True)
class EmbeddingClassifier:
    """A logistic regression on sentence embeddings, from `fit_on_embeddings`.

    Attributes:
        embed: Turns texts into features.
        weights: Shape (D,).
        bias: A number.
        C: The inverse strength of the penalty: λ = 1/(C·N) for N training texts.
    """

    embed: SentenceEmbedder
    weights: Floats
    bias: float
    C: float

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return the probabilities of class 0 and class 1, shape (N, 2)."""
        logits = self.embed(texts) @ self.weights + self.bias
        return sigmoid(np.column_stack([-logits, logits]))

    def predict(self, texts: Iterable[str]) -> Ints:
        """Return 1 where class 1 is the likelier and 0 elsewhere, shape (N,)."""
        return (self.predict_proba(texts)[:, 1] > 0.5).astype(np.int64)


def fit_on_embeddings(
    train: pd.DataFrame,
    validation: pd.DataFrame,
    embed: SentenceEmbedder,
    *,
    targets: Literal["soft", "hard"] = "soft",
) -> EmbeddingClassifier:
    """Return a logistic regression on `embed`'s features of `train`, its penalty chosen on `validation`.

    The vote tables and `targets` are as for `fit_baseline`.
    """
    if targets not in ("soft", "hard"):
        raise ValueError(f'targets is {targets!r}, but it must be "soft" or "hard".')
    training, held_out = text_documents(train), text_documents(validation)
    y = training[targets].to_numpy(dtype=float)
    if y.mean() in (0, 1):
        raise ValueError(f"Every training target is {y[0]:.0f}. Add documents of the other class.")
    X, X_held = embed(training["text"]), embed(held_out["text"])
    models = [EmbeddingClassifier(embed, *train_lbfgs(X, y, l2=1 / (C * len(y))), C) for C in _C_GRID]
    return min(models, key=lambda model: bce(X_held @ model.weights + model.bias, held_out[targets]))
