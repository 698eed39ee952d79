"""Finding texts that are the same or nearly so.

Two texts are near-duplicates when the cosine of their vectors (see `leakage.similarity`) is above a
threshold. Up to 5,000 distinct short texts, or fewer long ones, every pair is compared. Beyond that, MinHash
proposes the pairs to compare, which can miss a pair close to the threshold but never reports one below it.
Texts that share a long prompt (see `leakage.prompts`) are compared with each other on the rest.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .._common.arrays import Floats, Ints, as_texts
from .batches import batches
from .candidates import candidate_pairs
from .prompts import without_prompts
from .similarity import View, entries_by_text, text_views
from .text import normalise_text

_COMPARE_ALL_UP_TO = 5000
_MAX_PRODUCTS = 3e9  # About a quarter of a minute.
_ENTRIES_PER_BATCH = 500_000
_MAX_NESTED_PROMPTS = 2  # Such as an instruction for all the texts, and then one of several passages.


def near_duplicate_groups(texts: Iterable[str], threshold: float = 0.7) -> Ints:
    """Return a group id per text, numbered from 0 in order of first appearance.

    Groups are transitive: if A resembles B and B resembles C, all three share an id. Letter case,
    spacing and Unicode form are ignored, and the order of the texts does not change who is with whom.
    """
    codes, distinct = _distinct(texts)
    first, second, _ = _similar_pairs(distinct, threshold)
    return np.asarray(pd.factorize(connected_groups(len(distinct), first, second)[codes])[0], dtype=np.int64)


def near_duplicate_pairs(texts: Iterable[str], threshold: float = 0.7) -> pd.DataFrame:
    """Return positions `first` and `second` of similar texts with their `similarity`, highest first.

    An exact copy is paired with the text's first occurrence only, so n copies give n − 1 rows.
    """
    codes, distinct = _distinct(texts)
    _, original = np.unique(codes, return_index=True)
    copies = np.flatnonzero(original[codes] != np.arange(len(codes)))
    first, second, similarity = _similar_pairs(distinct, threshold)
    ends = np.sort([np.r_[original[codes[copies]], original[first]], np.r_[copies, original[second]]], axis=0)
    pairs = pd.DataFrame({"first": ends[0], "second": ends[1]})
    pairs["similarity"] = np.r_[np.ones(len(copies)), similarity]
    return pairs.sort_values(["similarity", "first"], ascending=[False, True], ignore_index=True)


def connected_groups(size: int, first: Ints, second: Ints) -> Ints:
    """Return a group id for each of `size` items, where `first[i]` and `second[i]` must share a group."""
    links = sparse.coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.int64)


def _distinct(texts: Iterable[str]) -> tuple[Ints, list[str]]:
    """Return the sorted distinct normalised texts, and each text's position among them."""
    strings = as_texts(texts)
    normalised = {text: normalise_text(text) for text in set(strings)}
    distinct = sorted(set(normalised.values()))
    position = {text: code for code, text in enumerate(distinct)}
    return np.array([position[normalised[text]] for text in strings], dtype=np.int64), distinct


def _similar_pairs(texts: Sequence[str], threshold: float, depth: int = 0) -> tuple[Ints, Ints, Floats]:
    prompts = without_prompts(texts) if depth < _MAX_NESTED_PROMPTS else []
    if not prompts:
        return _search(texts, threshold)
    positions = np.array([position for messages in prompts for position in messages])
    prompt = -1 - np.arange(len(texts))
    prompt[positions] = np.repeat(np.arange(len(prompts)), list(map(len, prompts)))
    # Where all the texts have one prompt, no pair is compared whole.
    whole = _search(texts if np.ptp(prompt) else [], threshold)
    first, second, cosine = _similar_pairs([m for one in prompts for m in one.values()], threshold, depth + 1)
    rest = positions[first], positions[second], cosine
    apart, together = prompt[whole[0]] != prompt[whole[1]], prompt[rest[0]] == prompt[rest[1]]
    first, second, cosine = (np.r_[a[apart], b[together]] for a, b in zip(whole, rest, strict=True))
    return first, second, cosine


def _search(texts: Sequence[str], threshold: float) -> tuple[Ints, Ints, Floats]:
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold is {threshold}, but it must be above 0 and at most 1.")
    found = [(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), np.empty(0))]
    if threshold < 1 and len(texts) > 1:
        views = text_views(texts)
        compared = _compare_all(views) if _few_enough(views) else _compare_likely(views, threshold)
        for first, second, cosine in compared:
            similar = (cosine > threshold) & (first < second)
            found.append((first[similar], second[similar], np.minimum(cosine[similar], 1)))
    first, second, cosine = map(np.concatenate, zip(*found, strict=True))
    return first, second, cosine


def _few_enough(views: list[View]) -> bool:
    """Say whether every pair can be compared. An n-gram in n texts costs n² products."""
    products = (np.sum(np.bincount(view.vectors.indices) ** 2.0) for view in views)
    return bool(views[0].vectors.shape[0] <= _COMPARE_ALL_UP_TO and sum(products) <= _MAX_PRODUCTS)


def _compare_all(views: list[View]) -> Iterator[tuple[Ints, Ints, Floats]]:
    vectors = sparse.hstack([view.vectors for view in views], format="csr")
    for start in range(0, vectors.shape[0], 500):
        cosines = (vectors[start : start + 500] @ vectors[start:].T).tocoo()
        yield cosines.row + start, cosines.col + start, cosines.data


def _compare_likely(views: list[View], threshold: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    first, second = candidate_pairs(views, threshold)
    entries = entries_by_text(views)
    for some in batches(entries[first] + entries[second], _ENTRIES_PER_BATCH):
        left, right = first[some], second[some]
        products = [vectors[left].multiply(vectors[right]).sum(axis=1) for vectors, _ in views]
        yield left, right, np.sum(products, axis=0)
