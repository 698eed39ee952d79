"""Synthetic votes on synthetic texts, of any size, with the truth that real data never comes with.

The task is sarcasm. Each document has a hidden `score`, above 0 when it is sarcastic and near 0 when it is
hard to call. An annotator sees that score through noise, and votes 1 if it passes their threshold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .._common.arrays import Floats, Ints, as_count, as_finite
from ._corpus import KINDS, TYPICAL_NOISE, make_corpus, topics


@dataclass(frozen=True)
class Annotator:
    """How one simulated annotator behaves.

    Attributes:
        threshold: The score above which they vote 1. Above 0 is strict and below 0 lenient. A clear text
            scores about ±1.35.
        noise: The standard deviation of the error with which they see a score.
        coverage: The chance that they are given a document. With `votes_per_document` it is a weight.
        guessing: The share of their votes that are coin tosses.
        flipped: Whether they have the two labels the wrong way round.
        shown: If 0 or 1, they are given only documents of that true class.
        perspective: What they add to the score of a kind of text or a topic, such as `{"mild irony": 1}`.
    """

    threshold: float = 0.0
    noise: float = TYPICAL_NOISE
    coverage: float = 1.0
    guessing: float = 0.0
    flipped: bool = False
    shown: int | None = None
    perspective: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        as_finite([self.threshold, *self.perspective.values()], "threshold and perspective")
        _require_between(0, np.inf, noise=self.noise)
        _require_between(0, 1, coverage=self.coverage, guessing=self.guessing)
        if self.shown not in (None, 0, 1):
            raise ValueError(f"shown is {self.shown!r}, but it must be None, 0 or 1.")
        if unknown := set(self.perspective) - {*KINDS, *topics()}:
            raise ValueError(f"perspective names {sorted(unknown)}. Choose from {[*KINDS, *topics()]}.")


@dataclass(frozen=True, repr=False)
class Simulation:
    """Simulated votes, and what lies behind them.

    Attributes:
        votes: A vote table with `text`, `source` and `time`, the day on which the text was written.
        truth: A row for each document that has a vote: its true `label`; its `score`; the `probability` that
            a default `Annotator` votes 1; its `topic`; its `kind` (clear, guideline gap, needs context or
            mild irony); its `family`, the id of the original that it descends from; and what sort of `copy`
            it is (original, exact or near).
        annotators: Each `Annotator` by id: A1, A2 and so on.
    """

    votes: pd.DataFrame
    truth: pd.DataFrame
    annotators: dict[str, Annotator]

    def __repr__(self) -> str:
        return f"Simulation({len(self.truth)} synthetic documents, {len(self.votes)} votes)"


def simulate(
    documents: int = 1000,
    *,
    seed: int = 0,
    annotators: int | Sequence[Annotator] = 3,
    votes_per_document: int | None = None,
    prevalence: float = 0.4,
    exact_duplicates: float = 0.02,
    near_duplicates: float = 0.03,
    shortcut: float = 0.5,
    drift: float = 0.0,
) -> Simulation:
    """Simulate a labelling project. One seed gives the same documents whoever the annotators are.

    Args:
        documents: How many texts to write. One that no annotator is given is left out.
        seed: Chooses the texts and the votes.
        annotators: A list of `Annotator`, or how many to draw, each with a threshold and noise of their own.
        votes_per_document: If given, each document goes to this many annotators, drawn by coverage.
        prevalence: The chance that a text is truly sarcastic.
        exact_duplicates: The share of documents that repeat an earlier text.
        near_duplicates: The share that repost an earlier text with small changes.
        shortcut: How strongly the source gives the class away. At 0 it says nothing, at 1 the news is almost
            never sarcastic, and at -1 it almost always is.
        drift: From 0 to 1, how strongly topics come and go through the year, each favouring one class.
    """
    as_count(documents, "documents")
    _require_between(0, 1, prevalence=prevalence, drift=drift)
    _require_between(0, 1, exact_duplicates=exact_duplicates)
    _require_between(0, 1 - exact_duplicates, near_duplicates=near_duplicates)
    _require_between(-1, 1, shortcut=shortcut)
    writing, hiring, voting = np.random.default_rng(seed).spawn(3)
    panel = _panel(annotators, hiring)
    copies = np.array([exact_duplicates, near_duplicates])
    corpus = make_corpus(
        documents, writing, prevalence=prevalence, shortcut=shortcut, drift=drift, copies=copies
    )
    rows, voters = _assign(corpus["label"].to_numpy(), panel, votes_per_document, voting)
    ids = np.array([f"A{number}" for number in range(1, len(panel) + 1)])
    votes = corpus[["text", "source", "time"]].iloc[rows].reset_index()
    votes.insert(1, "annotator", ids[voters])
    votes.insert(2, "label", _vote(corpus, rows, panel, voters, voting))
    truth = corpus.iloc[np.unique(rows)].drop(columns=["text", "source", "time"])
    return Simulation(votes, truth, dict(zip(ids.tolist(), panel, strict=True)))


def _panel(annotators: int | Sequence[Annotator], rng: np.random.Generator) -> list[Annotator]:
    if isinstance(annotators, Sequence):
        if not annotators or not all(isinstance(annotator, Annotator) for annotator in annotators):
            raise ValueError("annotators must be a count, or a list with at least one Annotator.")
        return list(annotators)
    as_count(annotators, "annotators")
    return [Annotator(rng.normal(0, 0.2), rng.uniform(0.4, 0.6)) for _ in range(annotators)]


def _assign(
    labels: Ints, panel: list[Annotator], each: int | None, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Return the document and the annotator of every vote, in order of document."""
    if each is not None:
        as_count(each, "votes_per_document")
    rows, voters = [], []
    for label in (0, 1):
        members = np.flatnonzero(labels == label)
        weights = np.array([one.coverage * (one.shown in (None, label)) for one in panel], dtype=float)
        if each is not None and each > np.count_nonzero(weights):
            raise ValueError(
                f"votes_per_document is {each}, but only {np.count_nonzero(weights)} annotators can be "
                f"given a document of class {label}."
            )
        # In blocks, so that thousands of annotators do not need a documents × annotators array.
        for block in np.array_split(members, 1 + len(members) * len(panel) // 2_000_000):
            row, voter = np.nonzero(_chosen(len(block), weights, each, rng))
            rows.append(block[row])
            voters.append(voter)
    all_rows, all_voters = np.concatenate(rows), np.concatenate(voters)
    if not len(all_rows):
        raise ValueError("No annotator was given any document. Raise their coverage.")
    order = np.argsort(all_rows, kind="stable")
    return all_rows[order], all_voters[order]


def _chosen(count: int, weights: Floats, each: int | None, rng: np.random.Generator) -> np.ndarray:
    if each is None:
        return rng.random((count, len(weights))) < weights
    # The first to arrive, each at their own rate, are a weighted draw without replacement.
    with np.errstate(divide="ignore"):
        arrivals = rng.standard_exponential((count, len(weights))) / weights
    return np.asarray(arrivals <= np.partition(arrivals, each - 1, axis=1)[:, [each - 1]])


def _vote(
    corpus: pd.DataFrame, rows: Ints, panel: list[Annotator], voters: Ints, rng: np.random.Generator
) -> Ints:
    def trait(name: str) -> np.ndarray:
        return np.asarray(np.array([getattr(annotator, name) for annotator in panel])[voters])

    seen = corpus["score"].to_numpy()[rows] + trait("noise") * rng.standard_normal(len(rows))
    for column in ("kind", "topic"):
        codes, names = pd.factorize(corpus[column])
        shifts = np.array([[one.perspective.get(name, 0.0) for name in names] for one in panel])
        seen += shifts[voters, codes[rows]]
    labels = (seen > trait("threshold")) != trait("flipped")
    guesses = rng.random(len(rows)) < trait("guessing")
    return np.where(guesses, rng.random(len(rows)) < 0.5, labels).astype(np.int64)


def _require_between(low: float, high: float, **values: float) -> None:
    for name, value in values.items():
        if not low <= as_finite(value, name, ndim=0) <= high:
            raise ValueError(f"{name} is {value}, but it must lie between {low:g} and {high:g}.")
