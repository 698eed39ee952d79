"""What a model has to beat: a constant, the best rule that reads no text, and one annotator."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..data.arrays import Floats, Ints
from ..data.votes import EncodedVotes
from ..evaluation.held_out import held_out_annotator, planned_counts
from ..evaluation.intervals import Interval, score_models
from ..evaluation.metrics import cross_entropy
from ..evaluation.thresholds import best_f1_threshold
from ..labels.targets import majority_shares, soft_targets
from ..models.softmax import class_shares
from ._study import Study

# How many imaginary documents with the constant's shares join each value's own. Validation chooses.
_PULLS = (1, 4, 16, 64)
MIN_OF_A_CLASS = 3
"""Validation documents in each of two classes that it takes to choose anything."""

Predictions = dict[str, Any]
"""The controls on some documents, in a form that JSON can hold.

`constant` and `rule` each have a `table` with a row of probabilities for each value, the `rows` that the
documents take, and a `threshold`. `rule` has its `column` too, or is None. `repeated` says which documents
have a training text. With two classes, `tuned_on` has the label of each validation document that chose the
thresholds, by id.
"""


@dataclass(frozen=True)
class Controls:
    """The constant and the rule, learned on the training part, with their predictions for every document.

    `tuned_on` has the `majority_shares` of the validation documents that make every choice, for the models
    too: those with new texts, unless they are too few.
    """

    documents: pd.Index
    constant: dict[str, Any]
    rule: dict[str, Any] | None
    repeated: np.ndarray
    tuned_on: pd.Series | pd.DataFrame

    @classmethod
    def fit(cls, study: Study, part: pd.Series, repeated: pd.Series) -> "Controls":
        """As for the baseline, validation chooses the rule's column, its smoothing and its threshold."""
        part, repeats = part.reindex(study.documents.index), repeated[study.documents.index].to_numpy()
        train, held = (part == "train").to_numpy(), (part == "validation").to_numpy()
        if sorted(study.class_sizes(study.documents[held & ~repeats]))[-2] >= MIN_OF_A_CLASS:
            held = held & ~repeats
        soft, labels = study.soft.to_numpy(), majority_shares(study.encoded)[held]
        usual = soft[train].mean() if study.encoded.binary else class_shares(soft[train])
        # At a threshold of 0 the constant calls everything positive, which is its best F1.
        threshold = 0.0 if study.encoded.binary else None
        constant = {
            "table": np.array([usual]),
            "rows": np.zeros(len(part), dtype=int),
            "threshold": threshold,
        }
        rule, least = None, np.inf
        for column, values in study.traits.items():
            rows, names = pd.factorize(values)
            members = sparse.eye_array(len(names), format="csr")[rows[train]].T
            sums, sizes = members @ soft[train], members @ np.ones_like(soft[train])
            for pull in _PULLS:
                table = (sums + pull * usual) / (sizes + pull)
                if (loss := cross_entropy(soft[held], table[rows[held]])) < least:
                    rule, least = {"column": str(column), "table": table, "rows": rows}, loss
        if rule:
            if study.encoded.binary and labels.any():
                threshold = best_f1_threshold(labels, rule["table"][rule["rows"][held]]).threshold
            rule["threshold"] = threshold
        return cls(part.index, constant, rule, repeats, labels)

    def on(self, documents: pd.Index) -> Predictions:
        """Their predictions for these documents, in this order."""
        chosen = self.documents.get_indexer(documents)

        def narrowed(control: dict[str, Any]) -> dict[str, Any]:
            used, rows = np.unique(control["rows"][chosen], return_inverse=True)
            return control | {"table": control["table"][used].tolist(), "rows": rows.tolist()}

        return {
            "constant": narrowed(self.constant),
            "rule": self.rule and narrowed(self.rule),
            "repeated": self.repeated[chosen].tolist(),
            "tuned_on": self.tuned_on.to_dict() if self.tuned_on.ndim == 1 else None,
        }


def compare(
    votes: EncodedVotes,
    groups: Ints,
    probabilities: Floats,
    threshold: float | None,
    controls: Predictions | None,
    *,
    tuned: bool = True,
) -> dict[str, Any]:
    """A model's scores beside the controls': on all the documents, and on new and repeated texts apart.

    If the model's threshold was `tuned` on validation, each control has its own tuned one. Otherwise all are
    cut at the model's.
    """
    repeated = np.array(controls["repeated"] if controls else [False] * len(probabilities))

    def among(chosen: np.ndarray) -> dict[str, Any]:
        rivals = {
            name: {
                "column": control.get("column"),
                "probabilities": np.array(control["table"])[control["rows"]][chosen],
                "threshold": control["threshold"] if tuned else threshold,
            }
            for name in ("constant", "rule")
            if controls and (control := controls[name])
        }
        # Groups are numbered as the sealed test set numbers them, so that both draw the same resamples.
        these = votes.select(chosen[votes.document_codes]), pd.factorize(groups[chosen])[0]
        return _beside(*these, probabilities[chosen], threshold, rivals) | {"tuned": tuned}

    return among(np.ones_like(repeated)) | {
        "new_texts": among(~repeated) if repeated.any() and not repeated.all() else None,
        "repeated_texts": among(repeated) if repeated.any() else None,
    }


def _beside(
    votes: EncodedVotes, groups: Ints, p: Floats, threshold: float | None, rivals: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    labels = majority_shares(votes)
    models = [(p, threshold), *((rival["probabilities"], rival["threshold"]) for rival in rivals.values())]
    (ours, *theirs), gaps = score_models(labels, models, soft=soft_targets(votes), groups=groups)
    by_class = np.column_stack([1 - labels, labels]) if votes.binary else labels.to_numpy()

    def extent(chosen: np.ndarray | slice) -> dict[str, Any]:
        # Ties leave parts of documents. Rounding the running total keeps the sum right.
        sizes = np.diff(by_class[chosen].sum(axis=0).cumsum().round().astype(int), prepend=0)
        return {
            "documents": sizes.sum(),
            "groups": len(np.unique(groups[chosen])),
            "class_sizes": list(sizes),
        }

    comparison = extent(slice(None)) | {
        "scores": as_data(ours),
        "constant": None,
        "rule": None,
        "annotator": None,
    }
    for (name, rival), scores, gap in zip(rivals.items(), theirs, gaps, strict=True):
        comparison[name] = {
            "column": rival["column"],
            "threshold": rival["threshold"],
            "scores": as_data(scores),
            "difference": as_data(gap),
        }
    if (twice := planned_counts(votes).sum(axis=1) > 1).any():
        held = held_out_annotator(votes, p, threshold=threshold, groups=groups)
        sides = {"scores": held.annotator, "model": held.model, "difference": held.difference}
        comparison["annotator"] = extent(twice) | {side: as_data(scores) for side, scores in sides.items()}
    return comparison


def as_data(scores: dict[str, Interval]) -> dict[str, dict[str, float]]:
    """Scores as report.json holds them."""
    return {name: asdict(score) for name, score in scores.items()}
