"""Cutting essays into short passages, so that every training step sees about as much text."""

from collections.abc import Sequence
from itertools import pairwise

from .._common.arrays import as_count
from .essays import Essay


def cut_passages(essays: Sequence[Essay], tokens: int = 32) -> list[Essay]:
    """Cut labelled essays after line breaks, packing whole lines into passages of at most `tokens` tokens.

    A longer line stays whole, and so does a span that runs over a line break. Split the essays into parts
    first: the passages of one essay share its names.
    """
    as_count(tokens, "tokens")
    passages = []
    for essay in essays:
        length, classes = len(essay.tokens), essay.classes
        breaks = [at + 1 for at, token in enumerate(essay.tokens[:-1]) if "\n" in token and not classes[at]]
        cuts = [0]
        for line_start, line_end in pairwise([*breaks, length]):
            if line_end - cuts[-1] > tokens:
                cuts.append(line_start)
        for number, (start, end) in enumerate(pairwise([*cuts, length])):
            words, spaces = essay.tokens[start:end], essay.trailing_whitespace[start:end]
            tags = (essay.labels or ())[start:end]
            passages.append(Essay(f"{essay.document}/{number}", words, spaces, tags, essay.synthetic))
    return passages
