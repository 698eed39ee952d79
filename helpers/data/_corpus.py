"""Simulated documents: what is true of each, and its text."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .._common.arrays import Floats, Ints
from ._writer import Writer, phrases

TYPICAL_NOISE = 0.5
FIRST_DAY = pd.Timestamp("2025-01-01")
KINDS = ("clear", "guideline gap", "needs context", "mild irony")
_KIND_SHARES_BY_CLASS = np.array([[0.8, 0.05, 0.07, 0.08], [0.8, 0.1, 0.1, 0.0]])
_SOURCES = ("news", "social", "comments", "prompted")


def topics() -> list[str]:
    """Return the names of the things that the texts talk about."""
    return list(phrases("topics"))


def make_corpus(
    count: int, rng: np.random.Generator, *, prevalence: float, shortcut: float, drift: float, copies: Floats
) -> pd.DataFrame:
    """Return a row per document, oldest first. `copies` holds the shares of exact and of near copies."""
    labels = (rng.random(count) < prevalence).astype(np.int64)
    year = np.sort(rng.random(count))
    kinds = _draw(_KIND_SHARES_BY_CLASS[labels], rng)
    strength = np.abs(np.where(kinds == 0, rng.normal(1.35, 0.4, count), rng.normal(0, 0.35, count)))
    scores = (2 * labels - 1) * strength
    corpus = pd.DataFrame(
        {
            "label": labels,
            "score": scores,
            "probability": ndtr(scores / TYPICAL_NOISE),
            "topic": np.array(topics())[_draw(_topic_weights(labels, year, drift, rng), rng)],
            "kind": np.array(KINDS)[kinds],
            "source": np.array(_SOURCES)[_draw(_source_weights(shortcut)[labels], rng)],
        }
    )
    writer = Writer(int(rng.integers(2**32)))
    columns = (corpus[name].tolist() for name in ("topic", "source", "kind", "label"))
    texts = [writer.write(*document) for document in zip(*columns, strict=True)]

    copy = _draw(np.tile([1 - copies.sum(), *copies], (count, 1)), rng)
    copy[0] = 0
    originals = np.arange(count)
    for row in np.flatnonzero(copy):
        earlier = rng.integers(row)
        originals[row] = originals[earlier]
        texts[row] = texts[earlier] if copy[row] == 1 else writer.repost(texts[earlier])
    corpus = corpus.iloc[originals].set_axis(pd.Index(np.arange(1, count + 1), name="document"))
    return corpus.assign(
        family=originals + 1,
        copy=np.array(["original", "exact", "near"])[copy],
        text=texts,
        time=FIRST_DAY + pd.to_timedelta((year * 365).astype(np.int64), unit="D"),
    )


def _source_weights(shortcut: float) -> Floats:
    news = 0.5 + 0.45 * shortcut * np.array([[1], [-1]])
    return np.hstack([news, (1 - news) * [0.5, 0.3, 0.2]])


def _topic_weights(labels: Ints, year: Floats, drift: float, rng: np.random.Generator) -> Floats:
    """Under drift each topic has a season, and favours one class while it lasts."""
    turn = rng.permutation(len(topics()))
    season, direction = (turn + 0.5) / len(turn), np.where(turn % 2, 1, -1)
    in_season = -(((year[:, None] - season) / 0.08) ** 2) / 2
    return np.asarray(np.exp(drift * (in_season + np.outer(2 * labels - 1, direction))))


def _draw(weights: Floats, rng: np.random.Generator) -> Ints:
    """Pick a column for each row, in proportion to its weights."""
    totals = weights.cumsum(axis=1)
    return np.asarray((totals < rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1))
