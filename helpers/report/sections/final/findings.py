"""The final evaluation as report.json holds it, with its verdicts and findings."""

from collections.abc import Iterator
from dataclasses import asdict

from ....evaluation.record import FinalResult
from ..._store.state import State
from ...page.wording import final_scores, on_new_texts, with_interval
from .. import Report
from ..baselines.verdicts import claim, evidence, standings, verdicts
from ..findings import Finding, ranked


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


def final_findings(report: Report) -> Iterator[Finding]:
    """What is wrong with the first opening's scores. A later opening has its verdicts beside it."""
    if not report["final"]:
        return
    first = report["final"][0]
    auroc = final_scores(first)[0].get("auroc")
    comparison = first["comparison"] and on_new_texts(first["comparison"])
    if auroc and auroc["high"] is not None and auroc["high"] < 0.5:
        yield Finding(
            "reversed_predictions",
            "high",
            "The final predictions are worse than a guess",
            f"The AUROC of {first['model']} is {with_interval(auroc)}: negative documents got the higher "
            "probabilities.",
            "Check that the file holds the probability of the positive class, and that --positive is as you "
            'meant. Score mended predictions with --reuse "your reason".',
            7,
        )
        return
    for control in ("constant", "rule") if comparison else ():
        if (against := set(standings(comparison, control).values())) and "better" not in against:
            faulty = against == {"worse"} and control == "constant"
            yield Finding(
                "weak_final",
                "high" if faulty else "medium",
                f"The final model {claim(comparison, control)}",
                evidence(comparison, control),
                "Check that each probability stands beside its own document and under its own class."
                if faulty
                else "Quote the control beside the score: it does not show that reading the text helps.",
                7,
            )
            return
