"""A model as annotator: how it agrees with people, and its rates once their labels have corrected them.

`said` holds the position of the class that the judge gave each document, or −1 where that is unreadable.
`labels` holds the position of the people's.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._common.arrays import Floats, Ints
from ..data.votes import EncodedVotes
from ..labels.agreement import krippendorff_alpha, raw_agreement
from ..labels.alpha_bootstrap import MIN_COMPARED
from ..labels.annotator_groups import cross_agreement
from .prediction_powered import PoweredMean, design_effect, ppi_mean

_UNLIKE = 3  # Standard errors between the judge's rates on people's documents and on the rest.


@dataclass(frozen=True)
class CorrectedRate:
    """The rate or mean that people would have given.

    Attributes:
        figures: The corrected `estimate` with `low` and `high`, and what the judge and people give alone.
        sample_is_unlike: Whether the judge rates people's documents too differently for a random sample.
        cautions: The warnings of `ppi_mean`.
    """

    figures: dict[str, Any]
    sample_is_unlike: bool
    cautions: list[str]


def judge_agreement(people: EncodedVotes, said: Ints, labels: Ints) -> dict[str, Any]:
    """The judge with a person, beside a person with a person on the same documents if enough have two."""
    read, positions = said >= 0, people.positions if people.ordered else None
    used, among = people.planned(), None
    if (paired := used.counts.sum(axis=1) > 1).sum() >= MIN_COMPARED:
        used = votes_on(used, used.documents[paired])
        alpha = krippendorff_alpha(used, "interval" if people.ordered else "nominal")
        among = {"raw": raw_agreement(used), "beyond_chance": alpha}
    own, one_hot = said[people.documents.get_indexer(used.documents)], np.eye(len(people.classes), dtype=int)
    # An unreadable verdict counts as the worst class. As a class of its own it would raise κ.
    cost = 1 - one_hot if positions is None else (positions[:, None] - positions) ** 2
    own = np.where(own < 0, (used.counts @ cost).argmax(axis=1), own)
    raw, kappa = cross_agreement(one_hot[own], used.counts, positions)
    gaps = None if positions is None else (positions[said] - positions[labels])[read]
    return {
        "documents": len(used.documents),
        "judge": {"raw": raw, "beyond_chance": kappa},
        "people": among,
        "accuracy": np.mean(said == labels),
        "accuracy_if_readable": np.mean((said == labels)[read]),
        "accuracy_of_constant": np.bincount(labels).max() / len(labels),
        "lean": None if gaps is None else gaps.mean(),
        "mean_absolute_error": None if gaps is None else np.abs(gaps).mean(),
    }


def corrected_rate(value: Floats, labels: Ints, said: Ints, alone: Ints, groups: Ints) -> CorrectedRate:
    """A prediction-powered mean of each class's `value`. `alone` is `said` for documents without people."""
    # An unreadable verdict is the judge's usual one on both sides: dropping it would bias the sample.
    on_sample, on_rest = value[said[said >= 0]], value[alone[alone >= 0]]
    usual = np.concatenate([on_sample, on_rest]).mean()
    filled = np.append(value, usual)
    y, f, rest = value[labels], filled[said], filled[alone]
    with warnings.catch_warnings(record=True, action="always") as caught:
        both = ppi_mean(y, f, rest, groups=groups)
    figures = {
        "judge_alone": usual,
        "judge_on_sample": on_sample.mean(),
        "judge_on_rest": on_rest.mean(),
        "people_alone": _on_the_scale(ppi_mean(y, f, [], groups=groups), value),
        **_on_the_scale(both, value),
    }
    variance = np.concatenate([f, rest]).var() * (1 / len(f) + 1 / len(rest)) * design_effect(f, groups)
    unlike = bool(abs(f.mean() - rest.mean()) > _UNLIKE * np.sqrt(variance) + 1e-12)
    return CorrectedRate(figures, unlike, [str(one.message) for one in caught or []])


def votes_on(votes: EncodedVotes, documents: pd.Index) -> EncodedVotes:
    """The votes on some documents."""
    return votes.select(votes.documents.isin(documents)[votes.document_codes])


def _on_the_scale(interval: PoweredMean, possible: Floats) -> dict[str, float]:
    figures = np.clip([interval.estimate, interval.low, interval.high], possible.min(), possible.max())
    return dict(zip(("estimate", "low", "high"), figures.tolist(), strict=True))
