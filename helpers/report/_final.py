"""The final evaluation as report.json holds it, with its verdicts and findings."""

from dataclasses import asdict

from ..evaluation.record import FinalResult
from ._finding import Report
from ._findings import ranked
from ._findings.scores import final as final_findings
from ._state import State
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
