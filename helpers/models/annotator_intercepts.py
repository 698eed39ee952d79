"""The linear model of annotators: shared weights, plus an intercept and deviations for each person."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from .._common.arrays import Features, Floats, Ints, as_finite
from ._vote_inputs import (
    featurise,
    fit_features,
    named_votes,
    require_both_classes,
    text_documents,
)
from .bce import sigmoid, train_lbfgs
from .multi_annotator import AnnotatorModel, _number_heads


class InterceptModel(AnnotatorModel):
    """A logistic regression on votes, in which annotator a votes 1 with probability σ(x·(w + vₐ) + b + bₐ).

    By default every vₐ is 0, so everyone ranks the texts alike and differs only in where they draw the line.
    It predicts as `MultiAnnotatorModel` does, and is the rival which that model has to beat.

    Args:
        features: As in `MultiAnnotatorModel`.
        l2: The strength λ of the penalty on the weights w.
        spread: How far apart the intercepts are expected to be: the standard deviation of their normal
            prior. A small one shrinks them towards 0, most for those with few votes. At 0 there are none.
        weight_spread: The same for each annotator's deviations vₐ from the shared weights (random slopes).
            Above 0, people may differ in which texts they flag. Tune it with `l2`.

    Attributes:
        weights_: Shape (D,), the shared weights w.
        bias_: The shared bias b.
        intercepts_: Each annotator's bₐ, in log-odds. Above 0 they say yes more readily than the rest.
        deviations_: Shape (D, annotators), sparse: each annotator's vₐ, in the order of `heads_`.
        heads_: The annotators.
    """

    weight_spread = 0.0  # For a model that was pickled without this setting.

    def __init__(
        self,
        *,
        features: Callable[[list[str]], Any] | None = None,
        l2: float = 3e-4,
        spread: float = 0.5,
        weight_spread: float = 0.0,
    ) -> None:
        self.features = features
        self.l2 = l2
        self.spread = spread
        self.weight_spread = weight_spread

    def fit(self, votes: pd.DataFrame) -> Self:
        """Train on a vote table with a `text` column."""
        if as_finite(self.l2, "l2", ndim=0) <= 0:
            raise ValueError(f"l2 is {self.l2}, but it must be above 0.")
        for name, spread in {"spread": self.spread, "weight_spread": self.weight_spread}.items():
            if as_finite(spread, name, ndim=0) < 0:
                raise ValueError(f"{name} is {spread}, but it must be 0 or more.")
        texts, encoded = text_documents(votes)["text"], named_votes(votes)
        require_both_classes(encoded)
        features = fit_features(votes) if self.features is None else self.features
        X = sparse.csr_array(featurise(features, list(texts)))[encoded.document_codes]
        (count, width), (codes, names) = X.shape, _number_heads(encoded.annotators, None)
        voters = codes[encoded.annotator_codes]
        who = sparse.csr_array((np.ones(count), (np.arange(count), voters)))
        own, pairs = _by_annotator(X if self.weight_spread else X[:, :0], voters)
        # The trainer has one penalty. On columns scaled by sd × unit, it acts as a prior with that sd.
        unit = np.sqrt(self.l2 * count)
        inputs = sparse.hstack([X, self.spread * unit * who, self.weight_spread * unit * own], format="csr")
        weights, self.bias_ = train_lbfgs(inputs, encoded.labels, l2=self.l2)
        self.weights_, intercepts, deviations = np.split(weights, [width, width + len(names)])
        self.intercepts_ = pd.Series(
            self.spread * unit * intercepts, names.rename("annotator"), name="intercept"
        )
        self.deviations_ = sparse.csr_array(
            (self.weight_spread * unit * deviations, pairs), (width, len(names))
        )
        self.heads_, self._features = names, features
        self._head_of, self._members = pd.Series(codes, index=encoded.annotators), np.bincount(codes)
        return self

    def _run(self, X: Features) -> Floats:
        logits = np.add.outer(X @ self.weights_ + self.bias_, self.intercepts_.to_numpy())
        return sigmoid(logits + X @ self.deviations_ if self.weight_spread else logits)


def _by_annotator(X: sparse.csr_array, voters: Ints) -> tuple[sparse.csr_array, tuple[Ints, Ints]]:
    """Move each vote's features into its annotator's own columns, and give each column's feature and owner.

    Only the pairs that occur get a column, so a crowd needs no more room than the votes do.
    """
    entries, people = X.tocoo(), voters.max() + 1
    pairs, columns = np.unique(
        entries.col.astype(np.int64) * people + voters[entries.row], return_inverse=True
    )
    own = sparse.csr_array((entries.data, (entries.row, columns)), (X.shape[0], len(pairs)))
    return own, np.divmod(pairs, people)
