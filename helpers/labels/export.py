"""One label for each document, to train on or to hand over. This is `split-decisions labels`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from .._common.wording import counted, listed, quoted
from ..data.votes import EncodedVotes, encode_votes, validate_and_encode
from .dawid_skene import dawid_skene
from .targets import Ties, break_ties, document_metadata, entropy, leading_classes, vote_counts
from .tie_breakers import mark_answers, tie_breakers

_MIN_ANNOTATORS = 3  # With two, the votes cannot say which of them errs.


@dataclass(frozen=True)
class Labels:
    """A label for each document, and what the reviews, the method and the annotators did to them.

    Attributes:
        table: A row per document, in order of first appearance: `document`, `text` if there is one, the
            number of `votes`, a `share_` of them for each class, the `label`, whether that is `tied`, and the
            `entropy` of the shares in bits. Dawid–Skene adds its `confidence`: the probability that it gives
            the label, for a document that had no review.
        changed: The documents whose label is not that of the majority of all the votes.
        unlabelled: The documents that have no vote left. They keep their rows, with no label.
        ties: How many documents are tied.
        answers: How many of the votes are reviewers' answers.
        overturned: The documents whose majority those answers changed.
        untied: The documents whose tie they broke.
    """

    table: pd.DataFrame = field(repr=False)
    changed: list[Hashable]
    unlabelled: list[Hashable]
    ties: int
    answers: int
    overturned: list[Hashable]
    untied: list[Hashable]


def choose_labels(
    votes: pd.DataFrame,
    *,
    method: Literal["majority", "dawid-skene"] = "majority",
    without: Iterable[Hashable] = (),
    ties: Ties = "drop",
) -> Labels:
    """Give each document one label, and count how many differ from the plain majority.

    Args:
        votes: A vote table.
        method: `"majority"` takes the class with most votes, or on a scale the median vote. `"dawid-skene"`
            weighs each annotator by their estimated errors, with the report's smoothing of 2/K.
        without: Annotators whose votes are not to count.
        ties: As in `hard_targets`, but a document that is dropped keeps its row, with no label.
    """
    if method not in ("majority", "dawid-skene"):
        raise ValueError(f"The method {quoted(method)} is unknown. Use 'majority' or 'dawid-skene'.")
    votes, everyone = validate_and_encode(votes)
    if len(found := tie_breakers(everyone)):
        everyone = encode_votes(mark_answers(votes, found))
    kept = _without(everyone, [without] if isinstance(without, str) else list(without))
    leading, extra = leading_classes(kept), {}
    if method == "dawid-skene":
        leading, extra["confidence"] = _by_dawid_skene(kept, leading)
    codes, tied = break_ties(leading, kept.documents, ties), leading.sum(axis=1) > 1

    counts = vote_counts(kept)
    shares = counts.div(counts.sum(axis="columns"), axis="index")
    labels = pd.Series(kept.decode(codes), kept.documents).where(codes >= 0)
    columns = shares.add_prefix("share_").assign(label=labels, tied=tied, entropy=entropy(shares), **extra)
    table = document_metadata(votes).filter(["text"]).set_axis(everyone.documents)
    table["votes"] = counts.sum(axis="columns").reindex(table.index, fill_value=0)
    table = table.join(columns)
    table["tied"] = table["tied"].eq(True)
    if kept.binary:
        table["label"] = table["label"].astype("Int64" if table["label"].hasnans else "int64")

    after, before = _majority(everyone, "drop"), _majority(everyone.planned(), "drop")
    before = before.reindex(after.index, fill_value=-1)
    moved = after != before
    return Labels(
        table.reset_index(),
        changed=kept.documents[codes != _majority(everyone, ties)[kept.documents]].tolist(),
        unlabelled=table.index[table["votes"] == 0].tolist(),
        ties=int(tied.sum()),
        answers=int(everyone.from_review.sum()),
        overturned=after.index[moved & (before >= 0)].tolist(),
        untied=after.index[moved & (before < 0)].tolist(),
    )


def _majority(votes: EncodedVotes, ties: Ties) -> pd.Series:
    return pd.Series(break_ties(leading_classes(votes), votes.documents, ties), votes.documents)


def _without(encoded: EncodedVotes, names: list[Hashable]) -> EncodedVotes:
    if not names:
        return encoded
    encoded.require_annotators("Leaving an annotator out")
    known, unwanted = encoded.annotators.map(str), [str(name) for name in names]
    if unknown := [name for name in unwanted if name not in known]:
        raise ValueError(f"No annotator is called {quoted(unknown[0])}. They are {listed(known)}.")
    if (dropped := known.isin(unwanted)).all():
        raise ValueError(f"Without {listed(unwanted)}, no vote is left. Keep at least one annotator.")
    return encoded.select(~dropped[encoded.annotator_codes])


def _by_dawid_skene(votes: EncodedVotes, majority: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The most probable classes, and their probability.

    It would take a reviewer, who sees only doubtful documents, for careless. So it is fitted to the planned
    votes, and a reviewed document takes its label if the reviewer agrees, and otherwise the majority.
    """
    planned = votes.planned()
    posterior = _posterior(planned).reindex(votes.documents).to_numpy()
    confidence, answered = posterior.max(axis=1), votes.review_counts > 0
    # Rounding must not break a tie.
    leading, reviewed = posterior >= confidence[:, None] - 1e-12, answered.any(axis=1)
    confirmed = (leading & answered)[reviewed]
    leading[reviewed] = np.where(confirmed.any(axis=1, keepdims=True), confirmed, majority[reviewed])
    return leading, np.where(reviewed, np.nan, confidence)


def _posterior(votes: EncodedVotes) -> pd.DataFrame:
    votes.require_annotators("Dawid–Skene")
    shared = votes.counts.sum(axis=1)[votes.document_codes] > 1
    if (compared := len(np.unique(votes.annotator_codes[shared]))) < _MIN_ANNOTATORS:
        raise ValueError(
            f"Dawid–Skene needs {_MIN_ANNOTATORS} annotators who share documents with others, to tell who "
            f"errs. These votes have {counted(compared, 'such annotator')}. Use the majority."
        )
    posterior = dawid_skene(votes, smoothing=2 / len(votes.classes)).posterior
    return pd.concat([1 - posterior, posterior], axis="columns") if votes.binary else posterior
