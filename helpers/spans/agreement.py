"""How well annotators agree on spans: F1 between each pair, beside agreement on single tokens."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from .._common.arrays import undefined
from .essays import Essay, Span, essay_spans


def span_agreement(annotations: Mapping[str, Sequence[Essay]]) -> pd.DataFrame:
    """A row for each pair of annotators with a document in common, scored on the documents that both have.

    Args:
        annotations: For each annotator, their labelled copies of the essays. Copies are matched by id.

    Returns:
        `documents` and `spans`: how many they share, and how many the two marked in them, added together.
        `exact_f1`: the share of those spans that the other annotator marked with the same ends and type.
        `overlap_f1`: the share that overlap one of the other's spans of that type.
        `token_agreement` and `token_kappa`: raw agreement and Cohen's κ on the tokens' eight classes.
    """
    copies = {name: _by_document(name, essays) for name, essays in annotations.items()}
    rows = {}
    for first, second in combinations(copies, 2):
        pairs = [
            (essay, copies[second][key]) for key, essay in copies[first].items() if key in copies[second]
        ]
        for one, other in pairs:
            if (one.tokens, one.full_text) != (other.tokens, other.full_text):
                raise ValueError(
                    f"{first} and {second} have different tokens for document {one.document!r}. "
                    "Give both the same text, cut in the same way."
                )
        if pairs:
            rows[first, second] = _agreement(pairs)
    if not rows:
        raise ValueError("No two annotators have a document in common. Give copies of an essay the same id.")
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["first", "second"])


def _by_document(annotator: str, essays: Sequence[Essay]) -> dict[str, Essay]:
    copies: dict[str, Essay] = {}
    for essay in essays:
        if str(essay.document) in copies:
            raise ValueError(f"{annotator} has labelled document {essay.document!r} twice. Keep one copy.")
        copies[str(essay.document)] = essay
    return copies


def _overlaps(span: Span, others: list[Span]) -> bool:
    return any(name == span[2] and start < span[1] and span[0] < end for start, end, name in others)


def _agreement(pairs: list[tuple[Essay, Essay]]) -> dict[str, float]:
    exact, overlapping = [], []
    for pair in pairs:
        ones, others = map(essay_spans, pair)
        for own, theirs in [(ones, others), (others, ones)]:
            exact += [span in theirs for span in own]
            overlapping += [_overlaps(span, theirs) for span in own]
    first, second = (np.concatenate([essay.classes for essay in one]) for one in zip(*pairs, strict=True))
    varied = len(np.union1d(first, second)) > 1
    no_span = "neither annotator marked a span"
    return {
        "documents": len(pairs),
        "spans": len(exact),
        "exact_f1": float(np.mean(exact)) if exact else undefined("exact_f1", no_span),
        "overlap_f1": float(np.mean(overlapping)) if exact else undefined("overlap_f1", no_span),
        "token_agreement": float(np.mean(first == second)),
        "token_kappa": cohen_kappa_score(first, second)
        if varied
        else undefined("token_kappa", "every token has the same class"),
    }
