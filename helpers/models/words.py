"""The words that weigh most with a baseline. A name, a source or a date among them is a shortcut."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from .._common.arrays import Floats, as_count, as_texts
from ..leakage.text import normalise_text
from .baseline import Baseline
from .features import tokens

_MIN_TEXTS = 3
_MAX_WORDS = 10_000


def top_words(model: Baseline, texts: Iterable[str], count: int = 10) -> pd.DataFrame:
    """Return the words that speak most for each class, strongest first.

    N-grams are hashed, so a weight cannot be looked up. Each word is read as a text of its own instead,
    which adds up its weight as a word and the weights of the runs of characters inside it.

    Args:
        model: A fitted baseline.
        texts: Usually those that it was trained on. The candidates are their commonest 10,000 words,
            punctuation marks and emoji that are in three or more different texts.
        count: The most words for each class.

    Returns:
        The columns `class`, `word`, `weight` (how far the word raises the class's log-odds above those of
        the median word) and `texts` (how many different texts have it).
    """
    as_count(count, "count")
    words = _common_words(texts)
    rows = []
    if words:
        log_odds = _log_odds(model.decision_function(list(words)))
        weights, candidates = log_odds - np.median(log_odds, axis=0), list(words.items())
        for name, column in zip(model.classes_.tolist(), weights.T, strict=True):
            for place in np.argsort(-column, kind="stable")[:count]:
                if column[place] > 0:
                    word, frequency = candidates[place]
                    rows.append((name, word, float(column[place]), frequency))
    return pd.DataFrame(rows, columns=["class", "word", "weight", "texts"])


def _common_words(texts: Iterable[str]) -> dict[str, int]:
    """Each candidate in its commonest letter case, with the number of texts that have it in any."""
    found = [dict.fromkeys(tokens(text)) for text in dict.fromkeys(as_texts(texts))]
    spellings = Counter(token for text in found for token in text)
    folded = {token: normalise_text(token) for token in spellings}
    usual = {folded[token]: token for token, _ in reversed(spellings.most_common())}
    frequencies = Counter(word for text in found for word in dict.fromkeys(map(folded.__getitem__, text)))
    return {usual[word]: n for word, n in frequencies.most_common(_MAX_WORDS) if n >= _MIN_TEXTS}


def _log_odds(logits: Floats) -> Floats:
    """Of each class against the rest, shape (N, K)."""
    if logits.ndim == 1:
        return np.column_stack([-logits, logits])
    others = [logsumexp(np.delete(logits, j, axis=1), axis=1) for j in range(logits.shape[1])]
    return np.asarray(logits - np.column_stack(others))
