"""Dawid and Skene's model: infer each document's class and each annotator's error rates together.

With N documents, A annotators and K classes:

- `one_hot`, shape (N, A·K), is sparse, with a 1 where an annotator gave a document that vote.
- `posterior`, shape (N, K), is the probability of each true class for each document.
- `rates`, shape (A, K, K), is the chance that an annotator gives a vote (rows) to a true class (columns).
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from .._common.arrays import Floats, as_count
from ..data.votes import EncodedVotes, Votes, encode_votes

# Keeps logarithms finite when an annotator has never made some kind of error.
_FLOOR = 1e-10
_MIN_EVIDENCE = 1e-3


def e_step(one_hot: sparse.csr_array, prevalence: Floats, rates: Floats) -> Floats:
    """Return the posterior by Bayes' rule: a class's prevalence times the chance of each vote, normalised."""
    log_likelihood = one_hot @ np.log(rates).reshape(-1, len(prevalence))
    with np.errstate(divide="ignore"):  # A class that nobody chose has prevalence 0.
        # Column-major order makes sums over a few classes several times faster.
        return np.asarray(softmax(np.add(np.log(prevalence), log_likelihood, order="F"), axis=1))


def m_step(one_hot: sparse.csr_array, posterior: Floats, pseudo_counts: Floats) -> tuple[Floats, Floats]:
    """Return the prevalence and the rates, counting a document towards each class by its posterior."""
    classes = posterior.shape[1]
    counts = (one_hot.T @ posterior).reshape(-1, classes, classes)
    counts = np.maximum(counts + pseudo_counts[:, None], _FLOOR)
    return posterior.mean(axis=0), counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class DawidSkene:
    """A fitted Dawid–Skene model.

    Attributes:
        posterior: The probability that each document is positive, in order of first appearance. With more
            than two classes, a DataFrame with a column per class.
        annotators: A row per annotator: `votes`, `sensitivity` (the chance that they vote 1 on a positive
            document) and `specificity` (0 on a negative one), or with more classes their `accuracy` on
            the documents that they saw. A rate is NaN where the votes say nothing of it: they saw no
            document of that class, or share no document with anyone.
        prevalence: The estimated share of positive documents, or a Series with each class's share.
        iterations: How many rounds of EM were run.
        converged: Whether the last round moved every posterior by less than `tol`.
        rates: The matrices of `confusions` as one array, shape (annotators, K, K).
    """

    posterior: pd.Series | pd.DataFrame
    annotators: pd.DataFrame
    prevalence: float | pd.Series
    iterations: int
    converged: bool
    rates: Floats = field(repr=False)

    @cached_property
    def confusions(self) -> dict[Hashable, pd.DataFrame]:
        """Each annotator's K × K matrix of the chance of each vote (columns) by true class (rows)."""
        classes = self.posterior.columns if self.posterior.ndim == 2 else pd.Index([0, 1])
        truth, vote = classes.rename("class"), classes.rename("vote")
        matrices = (pd.DataFrame(matrix, truth, vote) for matrix in self.rates)
        return dict(zip(self.annotators.index, matrices, strict=True))


def dawid_skene(
    votes: Votes, max_iter: int = 100, tol: float = 1e-5, *, smoothing: float = 0.0
) -> DawidSkene:
    """Fit the model by expectation–maximisation (EM), starting from the vote shares.

    The model assumes one true class per document, and that annotators err independently given that
    class. It cannot see a bias that they share, it takes a minority's view for error, and it knows nothing
    of a scale's order. Among several classes, one that nobody chose gets probability 0.
    A round costs time in proportion to the number of votes times the number of classes.

    Args:
        votes: A vote table that says who voted.
        max_iter: The most rounds to run.
        tol: Stop when no posterior moves by this much. With 0, every round is run.
        smoothing: Pseudo-counts added to each of an annotator's K × K counts (true class by label).
            With 0, an annotator with few votes can look infallible. More moves every rate towards 1/K.
    """
    as_count(max_iter, "max_iter")
    for name, value in (("tol", tol), ("smoothing", smoothing)):
        if not 0 <= value < np.inf:
            raise ValueError(f"{name} is {value!r}. Use 0 or a positive number.")
    encoded = encode_votes(votes)
    encoded.require_annotators("Dawid–Skene")
    one_hot = encoded.one_hot()
    # Among several classes, one that nobody chose gets no pseudo-counts.
    pseudo_counts = np.where(encoded.counts.any(axis=0) | encoded.binary, float(smoothing), 0.0)

    posterior = encoded.counts / encoded.counts.sum(axis=1, keepdims=True)
    iterations, converged = 0, False
    while iterations < max_iter and not converged:
        prevalence, rates = m_step(one_hot, posterior, pseudo_counts)
        previous, posterior = posterior, e_step(one_hot, prevalence, rates)
        iterations, converged = iterations + 1, bool(tol and np.abs(posterior - previous).max() < tol)

    prevalence, rates = m_step(one_hot, posterior, pseudo_counts)
    table, confusions = _describe_annotators(encoded, posterior, rates)
    shares = (
        float(prevalence[1]) if encoded.binary else pd.Series(prevalence, encoded.classes, name="prevalence")
    )
    return DawidSkene(
        encoded.by_document(posterior, "posterior"), table, shares, iterations, converged, confusions
    )


def _describe_annotators(
    encoded: EncodedVotes, posterior: Floats, rates: Floats
) -> tuple[pd.DataFrame, Floats]:
    """Return `annotators` and `rates` as `DawidSkene` has them, with NaN where the votes say nothing."""
    who, documents = encoded.annotator_codes, encoded.document_codes
    seen = np.column_stack([np.bincount(who, of_class[documents]) for of_class in posterior.T])
    compared = np.bincount(who, (encoded.counts.sum(axis=1) > 1)[documents]) > 0
    known = compared[:, None] & (seen > _MIN_EVIDENCE)
    right = rates.diagonal(axis1=1, axis2=2)
    table = pd.DataFrame({"votes": np.bincount(who)}, index=encoded.annotators)
    if encoded.binary:
        specificity, sensitivity = np.where(known, right, np.nan).T
        table = table.assign(sensitivity=sensitivity, specificity=specificity)
    else:
        table["accuracy"] = np.where(compared, np.average(right, axis=1, weights=seen), np.nan)
    return table, np.where(known[:, :, None], rates.transpose(0, 2, 1), np.nan)
