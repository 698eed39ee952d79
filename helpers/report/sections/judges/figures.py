"""The report's section on a model as annotator. It is given no vote and no verdict on the test part."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ....data.arrays import Floats, Ints
from ....data.votes import EncodedVotes
from ....evaluation.prediction_powered import PoweredMean, design_effect, ppi_mean
from ....evaluation.slices import slice_scores
from ....labels.agreement import krippendorff_alpha, raw_agreement
from ....labels.annotator_groups import class_values, cross_agreement
from ....labels.judges import FEWEST_DOCUMENTS, alt_test
from ....leakage.splits import Split
from ..._study import Study
from ...audit import document_traits
from ..support import MIN_FOR_A_RATE, MIN_SHARED

_EXPERTS, _CROWD = 0.2, 0.1  # The allowances that the test's authors suggest.
_MAX_LISTED = 5
_LONGEST_TEXT, _LONGEST_VERDICT = 600, 50
_UNLIKE = 3  # Standard errors between the judge's rates on people's documents and on the rest.


def judge_section(study: Study, split: Split | None, verdicts: pd.DataFrame, by_time: bool) -> dict[str, Any]:
    """How one judge compares with the people, and what it says of the documents that they did not see."""
    documents, groups = study.documents, study.families
    if split is not None:
        documents, groups = documents[split.assignment["part"] != "test"], split.assignment["group"]
    answered = verdicts[(verdicts["code"] >= 0) | verdicts["unreadable"].notna()]
    both = documents[documents.index.isin(answered.index)]
    theirs, alone = answered.loc[both.index], answered[~answered.index.isin(study.documents.index)]
    strays = pd.concat([theirs, alone])["unreadable"].dropna().map(lambda said: said[:_LONGEST_VERDICT])
    section = {
        "labels": "model-labelled",
        "with_people": _tally(theirs, len(documents)),
        "judge_only": _tally(alone, int((~verdicts.index.isin(study.documents.index)).sum())),
        "unreadable": strays.value_counts().sort_index().nlargest(_MAX_LISTED).to_dict(),
    }
    if (read := section["with_people"]["read"]) < MIN_SHARED:
        return section | {
            "absent": f"It takes {MIN_SHARED} documents outside the test part, labelled by the judge "
            f"and a person, to compare them or to correct a rate. There are {read}."
        }

    people = _votes_on(study.encoded, both.index)
    both, theirs = both.loc[people.documents], theirs.loc[people.documents]
    said, labels = theirs["code"].to_numpy(), people.classes.get_indexer(both["hard"])
    related = pd.factorize(groups.loc[both.index])[0]
    return section | {
        "agreement": _agreement(people, said, labels),
        "alt_test": _alt_test(study, people, said),
        "errors": _errors(study, people, both, said, labels, related),
        "corrected": _corrected(study, labels, said, alone["code"].to_numpy(), related, by_time),
    }


def _tally(answers: pd.DataFrame, documents: int) -> dict[str, int]:
    read = int((answers["code"] >= 0).sum())
    missing = documents - len(answers)
    return {"documents": documents, "read": read, "unreadable": len(answers) - read, "missing": missing}


def _votes_on(votes: EncodedVotes, documents: pd.Index) -> EncodedVotes:
    return votes.select(votes.documents.isin(documents)[votes.document_codes])


def _agreement(people: EncodedVotes, said: Ints, labels: Ints) -> dict[str, Any]:
    """The judge with a person, beside a person with a person on the same documents if enough have two."""
    read, positions = said >= 0, people.positions if people.ordered else None
    used, among = people.planned(), None
    if (paired := used.counts.sum(axis=1) > 1).sum() >= MIN_SHARED:
        used = _votes_on(used, used.documents[paired])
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


def _alt_test(study: Study, people: EncodedVotes, said: Ints) -> dict[str, Any]:
    if people.anonymous:
        return {"absent": "It leaves out one annotator at a time, and the votes do not say who cast them."}
    # Classes are given as numbers, so that no class can be taken for the word below.
    numbered = replace(people, classes=pd.Index(people.positions))
    judge = pd.Series(people.positions[said], people.documents, object).where(said >= 0, "unreadable")
    result = alt_test(numbered, judge, _EXPERTS)
    if result.annotators.empty:
        return {
            "absent": f"No annotator has {FEWEST_DOCUMENTS} documents outside the test part that the judge "
            "and another person labelled too."
        }
    for_a_crowd = result.passed and alt_test(numbered, judge, _CROWD).passed
    verdict = "yes" if for_a_crowd else "if people are costly" if result.passed else "no"
    return {
        "verdict": verdict,
        "epsilon": _EXPERTS,
        "passed": result.passed,
        "winning_rate": result.winning_rate,
        "advantage": result.advantage,
        "constant": {
            "label": study.classes[people.positions.tolist().index(result.constant)],
            "advantage": result.constant_advantage,
            "beaten": result.beats_constant,
        },
        "people_advantage": result.annotators["person_wins"].mean(),
        "tested": len(result.annotators),
        "replaceable": result.annotators["replaceable"].sum(),
        "untested": len(result.untested),
        "documents_each": int(result.annotators["documents"].median()),
        "crowd": {"epsilon": _CROWD, "passed": for_a_crowd},
    }


def _errors(
    study: Study, people: EncodedVotes, documents: pd.DataFrame, said: Ints, labels: Ints, related: Ints
) -> dict[str, Any]:
    size, wrong, count = len(people.classes), said != labels, people.counts.sum(axis=1)
    dissent = 1 - people.counts[np.arange(len(labels)), labels] / count
    confusion = np.zeros((size, size + 1), dtype=np.int64)
    np.add.at(confusion, (labels, said), 1)  # The last column, at -1, is for the unreadable.

    def rate(kept: np.ndarray) -> dict[str, Any]:
        shown = kept.sum() >= MIN_FOR_A_RATE
        return {
            "documents": kept.sum(),
            "error_rate": wrong[kept].mean() if shown else None,
            "dissent": dissent[kept & (count > 1)].mean() if shown and (kept & (count > 1)).any() else None,
        }

    unanimous, traits, worst = (count > 1) & (dissent == 0), document_traits(documents), []
    if not traits.columns.empty:
        # A model that never says 1 is wrong exactly where the judge is, so its slices are the judge's.
        slices = slice_scores(wrong, np.zeros(len(wrong)), traits, groups=related, level=0.99)
        slices = slices[(slices["documents"] >= MIN_SHARED) & (slices["low"] > wrong.mean())]
        worst = [
            {"column": column, "value": value, **rate((traits[column] == value).to_numpy())}
            for column, value in slices["low"].nlargest(_MAX_LISTED).index
        ]
    clear = np.flatnonzero(unanimous & wrong & (said >= 0))
    distance = np.abs(said - labels)[clear] * people.ordered
    examples = pd.DataFrame(
        {
            "document": documents.index[row],
            "text": documents["text"].iloc[row][:_LONGEST_TEXT] if "text" in documents else None,
            "votes": count[row],
            "label": study.classes[labels[row]],
            "verdict": study.classes[said[row]],
        }
        for row in clear[np.lexsort([-count[clear], -distance])][:_MAX_LISTED]
    )
    return {
        "confusion": confusion.tolist(),
        "all": rate(np.ones(len(wrong), dtype=bool)),
        "unanimous": rate(unanimous),
        "disputed": rate(dissent > 0),
        "slices": worst,
        "examples": examples,
    }


def _corrected(
    study: Study, labels: Ints, said: Ints, alone: Ints, related: Ints, by_time: bool
) -> dict[str, Any] | None:
    """Prediction-powered estimates of the rates that people would have given, on their kind of document."""
    if not (alone >= 0).any():
        return None
    values, names = class_values(study.encoded)
    rows, cautions, unlike = [], [], False
    for name, value in zip(names if len(names) == 1 else study.classes, values.T, strict=True):
        # An unreadable verdict is the judge's usual one on both sides: dropping it would bend the sample.
        readable = np.concatenate([said[said >= 0], alone[alone >= 0]])
        filled = np.append(value, value[readable].mean())
        y, f, rest = value[labels], filled[said], filled[alone]
        with warnings.catch_warnings(record=True, action="always") as caught:
            both = ppi_mean(y, f, rest, groups=related)
        cautions += [str(one.message) for one in caught or []]
        rows.append(
            {
                "of": name,
                "judge_alone": value[readable].mean(),
                "judge_on_sample": value[said[said >= 0]].mean(),
                "judge_on_rest": value[alone[alone >= 0]].mean(),
                "people_alone": _on_the_scale(ppi_mean(y, f, [], groups=related), value),
                **_on_the_scale(both, value),
            }
        )
        variance = np.concatenate([f, rest]).var() * (1 / len(f) + 1 / len(rest)) * design_effect(f, related)
        unlike |= bool(abs(f.mean() - rest.mean()) > _UNLIKE * np.sqrt(variance) + 1e-12)
    return {
        "labelled": len(labels),
        "unlabelled": len(alone),
        "rates": [row | dict.fromkeys(("estimate", "low", "high")) for row in rows] if unlike else rows,
        "assumption": "People's documents were drawn at random from the same source as the judge's others, "
        "and the judge was not trained or tuned on them.",
        "sample_is_unlike": unlike,
        "by_time": by_time,
        "cautions": list(dict.fromkeys(cautions))[:_MAX_LISTED],
    }


def _on_the_scale(interval: PoweredMean, possible: Floats) -> dict[str, float]:
    figures = np.clip([interval.estimate, interval.low, interval.high], possible.min(), possible.max())
    return dict(zip(("estimate", "low", "high"), figures.tolist(), strict=True))
