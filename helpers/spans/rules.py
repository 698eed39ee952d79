"""Post-processing: three rules that repair a model's predicted classes.

A rule takes one essay's tokens and classes, and returns new classes.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Ints
from .essays import Essay, split_by_essay
from .tags import CLASSES

Rule: TypeAlias = Callable[[Sequence[str], Ints], Ints]
_NAME, _ADDRESS = CLASSES.index("NAME_STUDENT"), CLASSES.index("STREET_ADDRESS")


def clear_whitespace(tokens: Sequence[str], classes: Ints) -> Ints:
    """A token that is only whitespace becomes O."""
    repaired = classes.copy()
    for position in classes.nonzero()[0].tolist():
        if tokens[position].isspace():
            repaired[position] = 0
    return repaired


def bridge_addresses(tokens: Sequence[str], classes: Ints) -> Ints:
    """A single line break between two tokens of an address becomes part of the address."""
    repaired = classes.copy()
    for before in (classes[:-2] == _ADDRESS).nonzero()[0].tolist():
        between = tokens[before + 1]
        if classes[before + 2] == _ADDRESS and between.isspace() and between.count("\n") == 1:
            repaired[before + 1] = _ADDRESS
    return repaired


def spread_names(tokens: Sequence[str], classes: Ints) -> Ints:
    """A capitalised word found as a name is marked wherever else in the essay it was left as O."""
    found = {tokens[position] for position in (classes == _NAME).nonzero()[0].tolist()}
    # Otherwise one stray comma or "I" would be marked throughout.
    names = {token for token in found if len(token) > 1 and token[0].isupper()}
    repaired = classes.copy()
    for position, token in enumerate(tokens if names else ()):
        if token in names and classes[position] == 0:
            repaired[position] = _NAME
    return repaired


RULES: tuple[Rule, ...] = (clear_whitespace, bridge_addresses, spread_names)


def post_process(essays: Sequence[Essay], classes: ArrayLike, rules: Sequence[Rule] = RULES) -> Ints:
    """Apply the rules, in order, within each essay. `classes` holds the essays' tokens end to end."""
    parts = split_by_essay(essays, classes)
    for rule in rules:
        parts = [rule(essay.tokens, part) for essay, part in zip(essays, parts, strict=True)]
    return np.concatenate(parts)
