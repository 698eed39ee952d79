"""The most disputed documents."""

import pandas as pd

from ..._study import Study

_MAX_DISPUTED = 10
_LONGEST_TEXT = 600


def disputed_section(study: Study) -> pd.DataFrame:
    """The closest votes first, or on a scale the farthest apart, and of equals those with the most votes."""
    documents = study.documents
    disputed = documents.loc[documents["disagreement"] > 0].filter(["disagreement", "count", "text"])
    if study.encoded.ordered:
        shares, positions = study.soft.loc[disputed.index], study.encoded.positions
        disputed["disagreement"] = (shares @ positions**2 - (shares @ positions) ** 2).round(9)
    ranked = disputed.sort_values(["disagreement", "count"], ascending=False, kind="stable")
    if "text" not in ranked:
        return study.tallies.loc[ranked.index[:_MAX_DISPUTED]].assign(text=None).reset_index()
    top = ranked["text"].drop_duplicates().head(_MAX_DISPUTED)
    texts = [text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…" for text in top]
    return study.tallies.loc[top.index].assign(text=texts).reset_index()
