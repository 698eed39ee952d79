"""An essay as the PII Data Detection competition stores it: tokens, the spaces after them, and tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd
import regex
from numpy.typing import ArrayLike

from .._common.arrays import Ints
from .tags import CLASSES, as_classes, to_classes

Span: TypeAlias = tuple[int, int, str]

# Links and e-mail addresses stay whole. One space after a token is not a token; other whitespace is.
_TOKEN = regex.compile(r"(\s+)|(https?://\S*[\w/]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+|\w+|\X)( ?)")


@dataclass(frozen=True, repr=False)
class Essay:
    """One document, split into tokens.

    Attributes:
        document: Its id.
        tokens: Words, punctuation, and any whitespace other than a single space.
        trailing_whitespace: Whether a space follows each token.
        labels: A BIO tag for each token, or None if the essay is unlabelled.
        synthetic: Whether the text and the values in it were generated.
    """

    document: int | str
    tokens: tuple[str, ...]
    trailing_whitespace: tuple[bool, ...]
    labels: tuple[str, ...] | None = None
    synthetic: bool = False

    def __post_init__(self) -> None:
        for name, column in [("trailing_whitespace", self.trailing_whitespace), ("labels", self.labels)]:
            if column is not None and len(column) != len(self.tokens):
                raise ValueError(
                    f"Document {self.document!r} has {len(self.tokens)} tokens but {len(column)} entries in "
                    f"{name}. Give one entry for each token."
                )
        try:
            to_classes(self.labels or ())
        except ValueError as error:
            raise ValueError(f"Document {self.document!r}: {error}") from None

    def __repr__(self) -> str:
        return f"<{'synthetic ' * self.synthetic}essay {self.document!r} of {len(self.tokens)} tokens>"

    @cached_property
    def full_text(self) -> str:
        """The text that the tokens spell."""
        pairs = zip(self.tokens, self.trailing_whitespace, strict=True)
        return "".join(token + " " * space for token, space in pairs)

    @cached_property
    def offsets(self) -> Ints:
        """Each token's start and end in `full_text`, in code points, shape (tokens, 2)."""
        lengths = np.array([len(token) for token in self.tokens], dtype=np.int64)
        widths = lengths + np.array(self.trailing_whitespace, dtype=np.int64)
        starts = widths.cumsum() - widths
        return np.column_stack([starts, starts + lengths])

    @cached_property
    def classes(self) -> Ints:
        """Each token's true class, shape (tokens,)."""
        return to_classes(self._tags())

    @cached_property
    def begins(self) -> Ints:
        """1 for each token whose tag starts with B-, and otherwise 0."""
        return np.array([tag.startswith("B-") for tag in self._tags()], dtype=np.int64)

    def _tags(self) -> tuple[str, ...]:
        if self.labels is None:
            raise ValueError(f"Document {self.document!r} has no labels. Train and score on labelled essays.")
        return self.labels


def essay_from_text(
    text: str,
    spans: Iterable[Span] | None = None,
    *,
    document: int | str = 0,
    synthetic: bool = False,
) -> Essay:
    """Split any text into tokens, losing no character.

    Args:
        spans: `(start, end, type)` for each piece of PII, in code points. Every token that a span touches is
            tagged. Without `spans` the essay is unlabelled.
    """
    if not isinstance(text, str):
        raise ValueError(f"text is a {type(text).__name__}. Pass one string.")
    found = _TOKEN.findall(text)
    tokens = tuple(blank or word for blank, word, _ in found)
    spaces = tuple(bool(space) for _, _, space in found)
    essay = Essay(document, tokens, spaces, None, synthetic)
    if spans is None:
        return essay
    tags = ["O"] * len(tokens)
    for start, end, name in spans:
        if not 0 <= start < end <= len(text):
            raise ValueError(f"The span {start} to {end} is not within the text's {len(text)} characters.")
        touched = np.flatnonzero((essay.offsets[:, 0] < end) & (essay.offsets[:, 1] > start))
        for count, position in enumerate(touched):
            if tags[position] != "O":
                raise ValueError(f"Two spans share the token {tokens[position]!r}. Keep one of them.")
            tags[position] = f"{'I' if count else 'B'}-{name}"
    return Essay(document, tokens, spaces, tuple(tags), synthetic)


def essay_spans(essay: Essay) -> list[Span]:
    """The `(start, end, type)` of each span, in code points, as `essay_from_text` takes them.

    An I- tag that continues nothing starts a span.
    """
    spans: list[Span] = []
    for at in np.flatnonzero(essay.classes).tolist():
        start, end = essay.offsets[at].tolist()
        if at and not essay.begins[at] and essay.classes[at - 1] == essay.classes[at]:
            start = spans.pop()[0]
        spans.append((start, end, CLASSES[essay.classes[at]]))
    return spans


def split_by_essay(essays: Sequence[Essay], classes: ArrayLike) -> list[Ints]:
    """Cut the classes of all the essays' tokens, laid end to end, into an array for each essay."""
    numbers = one_class_per_token(essays, classes)
    bounds = accumulate((len(essay.tokens) for essay in essays), initial=0)
    return [numbers[start:end] for start, end in pairwise(bounds)]


def one_class_per_token(essays: Sequence[Essay], classes: ArrayLike) -> Ints:
    """Return `classes` as an array, after checking that it has an entry for every token of the essays."""
    numbers, tokens = as_classes(classes), sum(len(essay.tokens) for essay in essays)
    if not essays:
        raise ValueError("There are no essays. Pass at least one.")
    if len(numbers) != tokens:
        raise ValueError(f"The essays have {tokens} tokens but {len(numbers)} classes. Give one for each.")
    return numbers


def token_table(essays: Sequence[Essay]) -> pd.DataFrame:
    """A row per token, in the order of every array of predictions: document, position, token and tag."""
    rows = [
        (essay.document, position, token, essay.labels[position] if essay.labels else None)
        for essay in essays
        for position, token in enumerate(essay.tokens)
    ]
    return pd.DataFrame(rows, columns=["document", "position", "token", "tag"])
