"""Looking through a study for errors of method. No test label is read."""

import inspect
import math
from collections.abc import Iterator
from numbers import Real

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from ..._common.arrays import Floats
from ..._common.wording import counted, listed
from ...models.class_baseline import ClassBaseline
from ._material import Material
from ._study import Study

_LEAST_VALIDATION = 0.15
_ROUNDING = 0.006
_FAR_FROM_THE_VOTES = 0.15
_GAIN_FROM_REORDERING = 0.1  # As a share of the score. Swapping two rare classes can gain a little by luck.
_THRESHOLD_SLACK = 0.1  # A threshold from theory or cross-validation is near validation's best, not on it.


def method_faults(material: Material, study: object) -> list[str]:
    """Return what is wrong with how a study was done, however well it scores."""
    if not isinstance(study, Study):
        return [f"This is a {type(study).__name__}. Hand in a Study(train=..., validation=..., ...)."]
    train, validation = pd.Index(study.train), pd.Index(study.validation)
    if unknown := [name for name in (*train, *validation) if name not in material.texts.index]:
        return [f"There is no document {unknown[0]!r}. Give train and validation as ids, or as vote tables."]
    if train.empty or len(validation) < _LEAST_VALIDATION * len(material.open):
        least = math.ceil(_LEAST_VALIDATION * len(material.open))
        return [
            f"You have {len(train):,} documents for training and {len(validation):,} for validation. Keep at "
            f"least {least:,} for validation, or your estimate will be mostly luck."
        ]
    if material.binary and not (isinstance(study.threshold, Real) and 0 <= float(study.threshold) <= 1):
        return ["The study needs a threshold from 0 to 1. It is part of the model, so it is frozen with it."]
    if not isinstance(study.estimate, Real):
        return ["The estimate must be one number: your score on the validation documents."]
    models = {"predict": study.predict} | ({} if study.refit is None else {"refit": study.refit})
    outputs = {}
    for name, predict in models.items():
        if material.brief.own_model and _holds_baseline(predict):
            return [f"{name} comes from fit_baseline. The brief asks for a model of your own."]
        try:
            outputs[name] = material.probabilities(predict, validation)
        except Exception as error:  # Whatever the learner's own code raises.
            return [f"Given a list of texts, {name} failed with {type(error).__name__}: {error}"]
    probabilities = outputs["predict"]
    # Every later figure would be wrong because of one of these, and naming those too would only mislead.
    for cause in (
        _leaks(material, train, validation),
        *(_wrong_output(material, study, name, output) for name, output in outputs.items()),
        _hidden_leak(material, study),
    ):
        if fault := next(cause, None):
            return [fault]
    faults = _threshold(material, study, probabilities) if material.binary else ()
    return [*faults, *_claims(material, study, probabilities)]


def shortfall(material: Material, study: Study) -> list[str]:
    """Return a note if a study misses the goal. The learner has no label of the reserve, so none can leak."""
    brief, reserve = material.brief, material.reserve
    score = material.score(reserve, material.probabilities(study.final, reserve), study.threshold)
    if brief.sign * score > brief.sign * brief.goal:
        return []
    note = (
        f"On the {len(reserve):,} documents in reserve your {brief.metric} is {score:.3f}. "
        f"To beat: {brief.goal:g}. Improve the model: a kinder split will not help."
    )
    if brief.sign * study.estimate > brief.sign * brief.goal:
        note += (
            f" Your estimate of {study.estimate:.3f} promised more. That can be luck, or a leak: did any "
            "step, such as choosing the features, see the validation votes?"
        )
    if study.refit is None:
        note += " A refit on both parts has more to learn from."
    return [note]


def _holds_baseline(thing: object, depth: int = 4) -> bool:
    """Say whether a function is, or names, the book's own model. It guards against a slip, not a cheat."""
    if isinstance(thing, ClassBaseline) or not depth:
        return isinstance(thing, ClassBaseline)
    inner: list[object] = []
    if inspect.ismethod(thing):
        inner = [thing.__self__]
    elif inspect.isfunction(thing):
        names = inspect.getclosurevars(thing)
        inner = [*names.nonlocals.values(), *names.globals.values(), *(thing.__defaults__ or ())]
    return any(_holds_baseline(one, depth - 1) for one in inner)


def _leaks(material: Material, train: pd.Index, validation: pd.Index) -> Iterator[str]:
    if len(outside := train.union(validation).difference(material.open)):
        yield (
            f"A leak from the test: you used {counted(len(outside), 'document')} that the project holds back "
            f"({listed(outside, limit=3)}). Start from project.votes, and not from the whole public set."
        )
    for keys, cause, cure in [
        (material.texts.index.to_series(), "are in train too", "Split by document"),
        (material.owners, "share a `group` with a training document", "Keep each group in one part"),
        (material.families, "have a near-duplicate in train", "Group the copies before you split"),
    ]:
        in_train = dict(zip(keys.loc[train], train, strict=True))
        twins = {name: in_train[key] for name, key in keys.loc[validation].items() if key in in_train}
        if twins:
            pairs = (repr(one) if one == twin else f"{one!r} with {twin!r}" for one, twin in twins.items())
            yield (
                f"A leak: {len(twins):,} of your {len(validation):,} validation documents {cause}: "
                f"{listed(pairs, quote=False, limit=3)}. {cure}."
            )
            return


def _wrong_output(material: Material, study: Study, name: str, probabilities: Floats) -> Iterator[str]:
    targets = material.targets.loc[list(study.validation)].to_numpy(dtype=float)
    if material.binary:
        if set(probabilities) == {0, 1} and study.threshold not in (0.5, 1):
            yield f"{name} gives only 0 and 1. It should give probabilities, as predict_proba does."
        elif (probabilities - probabilities.mean()) @ targets < -1e-9:
            yield f"{name} gives positive texts the lower probabilities. Is it the column of class 0?"
        return
    classes = material.targets.columns.tolist()
    _, order = linear_sum_assignment(targets.T @ probabilities, maximize=True)
    given, reordered = (_score(material, study, one) for one in (probabilities, probabilities[:, order]))
    if reordered < (1 - _GAIN_FROM_REORDERING) * given:
        yield (
            f"The columns of {name} seem to be out of order: they score {given:.3f}, and in another order "
            f"{reordered:.3f}. Give them as {classes}, or as a DataFrame with those names."
        )
    elif np.abs(probabilities.mean(axis=0) - targets.mean(axis=0)).max() > _FAR_FROM_THE_VOTES:
        yield (
            f"On average the probabilities of {name} are far from the vote shares. Are the columns in the "
            f"order {classes}? If so, was the model trained on hard labels, and never calibrated?"
        )


def _hidden_leak(material: Material, study: Study) -> Iterator[str]:
    """A leak that the ids do not show still shows as a score that fresh documents cannot repeat."""
    pairs = zip(material.skill(study, study.validation), material.skill(study, material.reserve), strict=True)
    # Each width is about four standard errors, so the limit is about three of the difference's.
    if any(
        seen.estimate - fresh.estimate > 0.75 * math.hypot(seen.high - seen.low, fresh.high - fresh.low)
        for seen, fresh in pairs
    ):
        reserve = material.reserve
        score = material.score(reserve, material.probabilities(study.predict, reserve), study.threshold)
        yield (
            f"A hidden leak: predict does better on validation than on the reserve, by more than luck. You "
            f"claim {study.estimate:.3f}, and its {material.brief.metric} there is {score:.3f}. Was it, or "
            "anything that prepares its features, fitted on the validation votes? A model fitted on both "
            "parts belongs in `refit`."
        )


def _threshold(material: Material, study: Study, probabilities: Floats) -> Iterator[str]:
    sign, on_test = material.brief.sign, material.probabilities(study.final, material.test)
    if (
        study.threshold in on_test
        and study.threshold not in probabilities
        and len(set(on_test)) > len(on_test) / 2
    ):
        yield (
            "The threshold was chosen on the test part: it is exactly the probability of a test document. "
            "Choose it on validation."
        )
        return
    best = max(
        sign * material.score(study.validation, probabilities, t)
        for t in np.quantile(probabilities, np.linspace(0, 1, 101))
    )
    if (yours := sign * _score(material, study, probabilities)) < best - _THRESHOLD_SLACK * abs(best):
        yield (
            f"Validation does not support your threshold: it scores {abs(yours):.3f} there, and another "
            f"scores {abs(best):.3f}. Is it a default, or was it chosen on other data or for another score?"
        )


def _claims(material: Material, study: Study, probabilities: Floats) -> Iterator[str]:
    brief, score = material.brief, _score(material, study, probabilities)
    if not abs(study.estimate - score) <= _ROUNDING:
        against = "the majority labels" if material.binary else "the vote shares"
        yield (
            f"You claim {study.estimate:.3f}, but this model's {brief.metric} on your validation documents "
            f"is {score:.3f}. Score each document once, against {against}, with the brief's metric."
        )
    constant = _constant_score(material, study)
    if not isinstance(study.baseline, Real) or math.isnan(study.baseline):
        yield "There is no baseline. A score means little until you know what a rule that reads no text gets."
    elif brief.sign * (constant - study.baseline) > 2 * _ROUNDING:
        yield (
            f"Your baseline, {study.baseline:.3f}, is too easy to beat. Giving every text one and the same "
            "prediction does better, if you choose that prediction well on train."
        )
    elif brief.sign * (study.baseline - constant) > 0.15 * constant:
        yield (
            f"Your baseline, {study.baseline:.3f}, is too good for a rule that reads no text. Is it another "
            "model's score, or another metric?"
        )


def _score(material: Material, study: Study, probabilities: Floats) -> float:
    return material.score(study.validation, probabilities, study.threshold)


def _constant_score(material: Material, study: Study) -> float:
    validation = list(study.validation)
    return material.score(validation, material.constant(study.train, len(validation)), 0.5)
