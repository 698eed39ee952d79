"""The final evaluation as the terminal shows it."""

import math
from dataclasses import replace
from typing import Any

from ..data.terminal import printable
from ..data.wording import counted
from ..evaluation.record import FinalResult
from ..evaluation.sealed import WITH_REPEATS
from .page.wording import on_new_texts
from .sections.support import withheld_scores


def for_terminal(result: FinalResult, opening: dict[str, Any]) -> str:
    """The recorded scores, without what the page withholds. `opening` is their entry in report.json."""
    scores = {name: one for name, one in result.scores.items() if not name.endswith(WITH_REPEATS)}
    comparison, notes = opening["comparison"], []
    if comparison and comparison["constant"]:  # Without controls, the page too shows all that was recorded.
        if len(scores) < len(result.scores):
            comparison = on_new_texts(comparison)
            documents = counted(comparison["documents"], "document")
            notes.append(f"These scores are on the {documents} with new texts.")
        elif comparison["new_texts"]:
            notes.append("As they were recorded, these scores count the texts that repeat a training text.")
        withheld = withheld_scores(comparison)
        if not withheld.intervals:
            scores = {name: replace(one, low=math.nan, high=math.nan) for name, one in scores.items()}
        scores |= {name: math.nan for name in scores if name in withheld.scores}
        notes += withheld.why
        if not comparison.get("tuned", True):
            notes.append("The threshold was not tuned on this folder's validation, so the controls share it.")
    return "\n".join([repr(replace(result, scores=scores)), *notes, *map(printable, opening["verdicts"])])
