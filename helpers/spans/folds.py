"""Cross-validation by document, with every type of PII spread evenly over the folds."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from numpy.typing import ArrayLike

from .._common.arrays import Floats, Ints, require_same_length
from .essays import Essay
from .taggers import Tagger
from .tags import CLASSES


def types_held(essays: Sequence[Essay]) -> Ints:
    """Whether each essay holds each of `TYPES`, as 0 or 1, shape (essays, 7)."""
    counts = np.array([np.bincount(essay.classes, minlength=len(CLASSES)) for essay in essays])
    return (counts.reshape(-1, len(CLASSES))[:, 1:] > 0).astype(np.int64)


def stratified_folds(essays: Sequence[Essay], folds: int = 4, *, seed: int = 0) -> Ints:
    """A fold number for each essay, by iterative stratification on the types that it holds."""
    if not 2 <= folds <= len(essays):
        raise ValueError(f"folds is {folds}. Use from 2 to the number of essays, {len(essays)}.")
    held = types_held(essays)
    splitter = MultilabelStratifiedKFold(folds, shuffle=True, random_state=seed)
    numbers = np.empty(len(essays), dtype=np.int64)
    for fold, (_, held_out) in enumerate(splitter.split(held, held)):
        if not len(held_out):
            raise ValueError(f"{len(essays)} essays are too few to fill {folds} folds. Use fewer folds.")
        numbers[held_out] = fold
    return numbers


def out_of_fold(
    fit: Callable[[Sequence[Essay]], Tagger],
    essays: Sequence[Essay],
    folds: ArrayLike,
    *,
    extra: Sequence[Essay] = (),
) -> Floats:
    """Probabilities (tokens, 8) for every essay, each from a model that was fitted to the other folds.

    Args:
        fit: Takes essays and returns a trained tagger.
        folds: A fold number for each essay.
        extra: Essays that join every training set and are never scored.
    """
    numbers = np.asarray(folds)
    require_same_length(essays=essays, folds=numbers)
    if len(np.unique(numbers)) < 2:
        raise ValueError("There is only one fold, so nothing is left to train on. Use at least two.")
    texts = {essay.full_text for essay in essays}
    if copies := [essay.document for essay in extra if essay.full_text in texts]:
        raise ValueError(f"Extra essay {copies[0]!r} is also among the essays to be scored. Remove it.")
    fold_of_token = np.repeat(numbers, [len(essay.tokens) for essay in essays])
    probabilities = np.empty((len(fold_of_token), len(CLASSES)))
    for fold in np.unique(numbers):
        model = fit([*compress(essays, numbers != fold), *extra])
        held_out = list(compress(essays, numbers == fold))
        probabilities[fold_of_token == fold] = model.predict_proba(held_out)
    return probabilities
