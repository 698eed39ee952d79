"""The final evaluation as the report and the terminal show it."""

import math
from dataclasses import asdict, replace
from typing import Any

from ..data.terminal import printable
from ..data.wording import counted
from ..evaluation.record import FinalResult
from ..evaluation.sealed import WITH_REPEATS
from ._finding import Report
from ._findings import ranked
from ._findings.scores import final as final_findings
from ._scores import on_new_texts
from ._state import State
from ._thin import thin_scores
from ._verdicts import verdicts


def with_final(state: State, results: list[FinalResult]) -> Report:
    """The content of report.json, with every opening of the test set and the findings about the first."""
    final = []
    for result in results:
        comparison = state.comparisons.get(str(result.opening))
        final.append(
            {
                "model": state.models.get(str(result.opening), "a model"),
                **{key: value for key, value in result.to_dict().items() if key != "replayed"},
                "comparison": comparison,
                "verdicts": [" ".join(one) for one in verdicts(comparison)] if comparison else [],
            }
        )
    report = state.report | {"final": final}
    return report | {"findings": ranked([*map(asdict, final_findings(report)), *report["findings"]])}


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
        thin = thin_scores(comparison)
        if not thin.intervals:
            scores = {name: replace(one, low=math.nan, high=math.nan) for name, one in scores.items()}
        scores |= {name: math.nan for name in scores if name in thin.scores}
        notes += thin.why
        if not comparison.get("tuned", True):
            notes.append("The threshold was not tuned on this folder's validation, so the controls share it.")
    return "\n".join([repr(replace(result, scores=scores)), *notes, *map(printable, opening["verdicts"])])
