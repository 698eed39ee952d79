"""BIO tags, and the eight classes that a model predicts in their place."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Ints

TYPES = ("NAME_STUDENT", "EMAIL", "USERNAME", "ID_NUM", "PHONE_NUM", "URL_PERSONAL", "STREET_ADDRESS")
CLASSES = ("O", *TYPES)
_CLASS_OF_TAG = {"O": 0} | {f"{prefix}-{name}": CLASSES.index(name) for name in TYPES for prefix in "BI"}


def to_classes(tags: Iterable[str]) -> Ints:
    """Drop B- and I-, and return each tag's position in `CLASSES`."""
    classes = []
    for position, tag in enumerate(tags):
        if not isinstance(tag, str) or tag not in _CLASS_OF_TAG:
            raise ValueError(
                f"Token {position} has the unknown tag {tag!r}. "
                f"Use O, or B- or I- followed by one of {', '.join(TYPES)}."
            )
        classes.append(_CLASS_OF_TAG[tag])
    return np.array(classes, dtype=np.int64)


def to_tags(classes: ArrayLike) -> list[str]:
    """Restore the tags of one document. A run of one class is one span, so spans that touch are merged."""
    numbers = as_classes(classes)
    before = np.r_[0, numbers][:-1]
    return [
        "O" if number == 0 else f"{'I' if number == previous else 'B'}-{CLASSES[number]}"
        for previous, number in zip(before.tolist(), numbers.tolist(), strict=True)
    ]


def as_classes(classes: ArrayLike, count: int = len(CLASSES)) -> Ints:
    """Return `classes` as an integer array of shape (tokens,), with every entry from 0 to `count` − 1."""
    array = np.asarray(classes)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"classes must be one integer per token, not {array.dtype} of shape {array.shape}.")
    if array.size and not 0 <= array.min() <= array.max() < count:
        raise ValueError(f"classes run from {array.min()} to {array.max()}. Use 0 to {count - 1}.")
    return array.astype(np.int64, copy=False)
