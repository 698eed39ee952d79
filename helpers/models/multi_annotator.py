"""Models that predict each annotator's vote, after Davani, Díaz and Prabhakaran (TACL 2022)."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._common.arrays import Features, Floats, Ints, as_count, as_finite, as_texts
from ._vote_inputs import (
    featurise,
    fit_features,
    named_votes,
    require_both_classes,
    text_documents,
)
from .bce import sigmoid
from .branching_network import (
    ARCHITECTURES,
    Architecture,
    BranchingNetwork,
    Examples,
    balanced_weights,
)

__all__ = ["ARCHITECTURES", "AnnotatorModel", "MultiAnnotatorModel", "fit_features"]

_BATCH = 4096


class AnnotatorModel(BaseEstimator):  # type: ignore[misc]
    """The predictions that every model of annotators makes, from one probability for each of its heads."""

    heads_: pd.Index
    _features: Callable[[list[str]], Any]
    _head_of: pd.Series
    _members: Ints

    def predict_heads(self, texts: Iterable[str]) -> pd.DataFrame:
        """Return each head's probability of a positive vote: a row per text and a column per head."""
        return pd.DataFrame(np.vstack(list(self._probabilities(texts))), columns=self.heads_)

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return the probabilities of class 0 and class 1, averaged over the annotators, shape (N, 2)."""
        positive = np.concatenate([self._average(p) for p in self._probabilities(texts)])
        return np.column_stack([1 - positive, positive])

    def predict(self, texts: Iterable[str]) -> Ints:
        """Return the majority of the annotators' predicted votes, (N,). Their mean breaks a tie."""
        means = [(self._average(p >= 0.5), self._average(p)) for p in self._probabilities(texts)]
        shares, positive = np.hstack(means)
        return np.asarray(np.where(shares == 0.5, positive, shares) >= 0.5, dtype=np.int64)

    def predict_votes(self, votes: pd.DataFrame) -> pd.Series:
        """Return, for each row of a vote table, the probability that its annotator votes 1 on its text.

        An annotator who had no training vote gets the average of the others. The labels are not used.
        """
        check_is_fitted(self)
        texts, encoded = text_documents(votes)["text"], named_votes(votes)
        heads = self._head_of.reindex(encoded.annotators, fill_value=-1).to_numpy()[encoded.annotator_codes]
        batches, rows = np.divmod(encoded.document_codes, _BATCH)
        predicted = np.empty(len(votes))
        for batch, p in enumerate(self._probabilities(texts)):
            here = batches == batch
            predicted[here] = np.column_stack([p, self._average(p)])[rows[here], heads[here]]
        return pd.Series(predicted, index=votes.index, name="probability")

    def _probabilities(self, texts: Iterable[str]) -> Iterator[Floats]:
        return (self._run(X) for X in self._batches(texts))

    def _batches(self, texts: Iterable[str]) -> Iterator[Features]:
        check_is_fitted(self)
        if not (strings := as_texts(texts)):
            raise ValueError("texts is empty. Pass at least one text.")
        for start in range(0, len(strings), _BATCH):
            yield featurise(self._features, strings[start : start + _BATCH])

    def _run(self, X: Features) -> Floats:
        """Return each head's probability, shape (N, heads)."""
        raise NotImplementedError

    def _average(self, by_head: np.ndarray) -> Floats:
        """A head counts once for each annotator who shares it."""
        return np.asarray(by_head @ self._members / self._members.sum())


class MultiAnnotatorModel(AnnotatorModel):
    """A small network on fixed text features, with a learned encoder layer and a head per annotator.

    Args:
        architecture: "baseline" has one head, for the majority label. "multi-label" gives each annotator
            their own output, "multi-task" their own hidden layer too, and "ensemble" their own encoder
            as well.
        features: A function from a list of N texts to a matrix (N, D), such as sentence embeddings.
            By default, `fit_features` of the training votes.
        hidden: The number of units in the encoder, and in the hidden layer.
        hidden_layer: Whether a hidden layer stands between the encoder and the outputs. The paper has none:
            its head is one dense layer. Without it, multi-task and multi-label are the same network.
        dropout: The share of the encoder's units silenced at each training step and in `sample_proba`.
        l2: The strength λ of the penalty on the weights. Tune it: the default suits multi-task on the
            default features, and one that is too strong leaves a model that predicts a constant.
        steps: The number of steps of Adam, each on all the votes.
        learning_rate: Adam's rate at the first step.
        class_weights: Whether to give both classes equal weight within each head. It raises recall of
            a rare class, and the probabilities no longer estimate how often annotators vote 1.
        targets: What the baseline learns: the labels of `hard_targets`, or vote shares.
            The other architectures learn the votes themselves.
        seed: Chooses the starting weights and the dropout.

    Attributes:
        heads_: The heads' names: the annotators, the values of `fit`'s `heads`, or "majority" alone.
        network_: The `BranchingNetwork`.
        theta_: Its parameters.
    """

    hidden_layer = True  # For a model that was pickled without this setting.

    def __init__(
        self,
        architecture: Architecture = "multi-task",
        *,
        features: Callable[[list[str]], Any] | None = None,
        hidden: int = 8,
        hidden_layer: bool = True,
        dropout: float = 0.1,
        l2: float = 0.006,
        steps: int = 100,
        learning_rate: float = 0.05,
        class_weights: bool = False,
        targets: Literal["hard", "soft"] = "hard",
        seed: int = 0,
    ) -> None:
        self.architecture = architecture
        self.features = features
        self.hidden = hidden
        self.hidden_layer = hidden_layer
        self.dropout = dropout
        self.l2 = l2
        self.steps = steps
        self.learning_rate = learning_rate
        self.class_weights = class_weights
        self.targets = targets
        self.seed = seed

    def fit(self, votes: pd.DataFrame, *, heads: pd.Series | Mapping[Any, Any] | None = None) -> Self:
        """Train on a vote table with a `text` column.

        Args:
            votes: The training votes.
            heads: A head's name for each annotator, as from `cluster_annotators`, so that several share
                one. By default each has their own. The baseline ignores it.
        """
        self._check_parameters()
        documents, encoded = text_documents(votes), named_votes(votes)
        require_both_classes(encoded)
        if self.architecture == "baseline":
            heads = dict.fromkeys(encoded.annotators, "majority")
        codes, names = _number_heads(encoded.annotators, heads)
        if self.architecture == "baseline":
            rows, y = np.arange(len(documents)), documents[self.targets].to_numpy(dtype=float)
            owners = np.zeros_like(rows)
        else:
            rows, y = encoded.document_codes, encoded.labels.astype(float)
            owners = codes[encoded.annotator_codes]
        features = fit_features(votes) if self.features is None else self.features
        X = featurise(features, list(documents["text"]))
        weights = balanced_weights(owners, y) if self.class_weights else np.ones(len(y))
        self.network_ = BranchingNetwork(
            self.architecture, X.shape[1], len(names), self.hidden, self.hidden_layer
        )
        self.theta_ = self.network_.train(
            Examples(X, rows, owners, y, weights),
            steps=self.steps,
            learning_rate=self.learning_rate,
            l2=self.l2,
            dropout=self.dropout,
            seed=self.seed,
        )
        self.heads_, self._features = names, features
        self._head_of, self._members = pd.Series(codes, index=encoded.annotators), np.bincount(codes)
        return self

    def sample_proba(self, texts: Iterable[str], *, passes: int = 30, seed: int = 0) -> Floats:
        """Return the probability of class 1 with dropout left on, for MC dropout, shape (N, passes).

        A pass silences the same units for every text, so a row depends on its own text alone.
        """
        as_count(passes, "passes", least=2)
        check_is_fitted(self)
        if self.dropout == 0:
            raise ValueError("With dropout=0 every pass is the same. Fit a model with dropout above 0.")
        masks = self.network_.dropout_mask(passes, self.dropout, np.random.default_rng(seed))
        return np.vstack(
            [
                np.column_stack([self._average(self._run(X, mask)) for mask in masks])
                for X in self._batches(texts)
            ]
        )

    def _run(self, X: Features, mask: Floats | float = 1.0) -> Floats:
        return sigmoid(self.network_.logits(self.theta_, X, mask))

    def _check_parameters(self) -> None:
        as_count(self.hidden, "hidden")
        as_count(self.steps, "steps")
        if not 0 <= as_finite(self.dropout, "dropout", ndim=0) < 1:
            raise ValueError(f"dropout is {self.dropout}, but it must be at least 0 and below 1.")
        if as_finite(self.l2, "l2", ndim=0) < 0:
            raise ValueError(f"l2 is {self.l2}, but it must be 0 or more.")
        if as_finite(self.learning_rate, "learning_rate", ndim=0) <= 0:
            raise ValueError(f"learning_rate is {self.learning_rate}, but it must be above 0.")
        if self.targets not in ("soft", "hard"):
            raise ValueError(f'targets is {self.targets!r}, but it must be "soft" or "hard".')


def _number_heads(annotators: pd.Index, heads: pd.Series | Mapping[Any, Any] | None) -> tuple[Ints, pd.Index]:
    names = annotators if heads is None else pd.Index(pd.Series(heads).reindex(annotators))
    if names.hasnans:
        raise ValueError(f"heads names no head for annotator {annotators[names.isna()][0]}. Give them one.")
    codes, distinct = pd.factorize(names, sort=True)
    return codes.astype(np.int64), distinct.rename("head")
