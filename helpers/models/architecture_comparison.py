"""The four multi-annotator architectures, trained alike over several seeds and scored side by side."""

import time
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import log_loss

from .._common.arrays import Features
from ..data.votes import validate_votes
from ..labels.targets import majority_shares
from ._vote_inputs import featurise, fit_features, text_documents
from .multi_annotator import ARCHITECTURES, AnnotatorModel, MultiAnnotatorModel

_MODELS: dict[str, dict[str, Any]] = {
    "baseline": {"architecture": "baseline"},
    "soft baseline": {"architecture": "baseline", "targets": "soft"},
} | {name: {"architecture": name} for name in ARCHITECTURES}


def score_annotator_model(model: AnnotatorModel, votes: pd.DataFrame) -> dict[str, float]:
    """Score a fitted model on held-out votes in three ways.

    `majority_f1` sets `predict` against each document's majority label, and counts a tie as half of each
    class. `individual_f1` and `individual_loss`, the cross-entropy in nats, set `predict_votes` against the
    votes, all pooled.
    """
    votes = validate_votes(votes)
    texts, p = text_documents(votes)["text"], model.predict_votes(votes)
    return {
        "majority_f1": _f1(majority_shares(votes), model.predict(texts)),
        "individual_f1": _f1(votes["label"], p >= 0.5),
        "individual_loss": float(log_loss(votes["label"], p, labels=[0, 1])),
    }


def compare_architectures(
    train: pd.DataFrame, validation: pd.DataFrame, *, seeds: Iterable[int] = (0, 1, 2), **settings: Any
) -> pd.DataFrame:
    """Return a row per model and seed: the scores of `score_annotator_model`, `parameters` and `seconds`.

    The models are the four architectures and a "soft baseline" trained on vote shares, which separates the
    gain from keeping every vote from the gain from knowing who cast it. `seconds` is the CPU time of
    training, without the features, which are computed once.

    Args:
        train: A vote table with a `text` column.
        validation: Another, holding other documents.
        seeds: Each trains every model once.
        settings: Keywords of `MultiAnnotatorModel`, other than `architecture`, `targets` and `seed`.
    """
    if reserved := sorted({"architecture", "targets", "seed"} & set(settings)):
        raise ValueError(f"The comparison sets {', '.join(reserved)} itself. Leave that out.")
    if not (seeds := list(seeds)):
        raise ValueError("seeds is empty. Give at least one, such as seeds=[0].")
    features = settings.pop("features", None) or fit_features(train)

    @cache
    def remembered(texts: tuple[str, ...]) -> Features:
        return featurise(features, list(texts))

    remembered(tuple(text_documents(train)["text"]))
    rows = []
    for seed in seeds:
        for name, design in _MODELS.items():
            model = MultiAnnotatorModel(
                features=lambda texts: remembered(tuple(texts)), seed=seed, **design, **settings
            )
            started = time.process_time()
            model.fit(train)
            cost = {"parameters": model.network_.size, "seconds": time.process_time() - started}
            rows.append({"model": name, "seed": seed} | score_annotator_model(model, validation) | cost)
    return pd.DataFrame(rows)


def _f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    """F1, where a label may be a half. It is NaN if nothing is positive."""
    y, flagged = np.asarray(labels, dtype=float), np.asarray(predictions, dtype=float)
    total = y.sum() + flagged.sum()
    return float(2 * y @ flagged / total) if total else np.nan
