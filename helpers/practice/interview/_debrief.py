"""The one look at the answers: marks are sealed in a record, and then put into words."""

import hashlib
import math
import textwrap
from pathlib import Path
from typing import Any

from ..._common.storage import write_atomically
from ...evaluation.intervals import Interval
from ...evaluation.record import AlreadyOpenedError, FinalResult, SealedRecord
from .._files import repair
from ._audit import Audit
from ._folder import find_interview, read_interview
from ._interview import YES, Interview, Submission
from ._marking import (
    SplitCheck,
    assess,
    beats_chance,
    check_findings,
    check_split,
    flag_all_score,
    marks,
)
from ._references import careful, careless, is_first_starter
from ._rules import FAULTS, LEAK_ALLOWANCE, MARKS, MIN_PART_SIZE
from ._submission import read_submission

_RECORD = "debrief.json"
_SOLVERS = ("you", "careless", "careful")
_WIDTH = 79
_CAUSES = {
    "same_document": "are in train too",
    "same_text": "have an exact copy in train",
    "near_duplicate": "have a near-duplicate in train",
    "out_of_order": "are older than a training document, in data that drifts",
}
_WHY_A_MODEL_MATTERS = (
    "Its mistakes all lean one way, so they do not average out, and a classifier learns the shortcut from "
    "them. Leave these model-labelled votes out of the targets, the agreement and the validation labels."
)


def debrief(folder: str | Path, *, reuse: str | None = None, encoding: str | None = None) -> str:
    """Mark the submission in an interview's folder, and return the debrief, which is saved there too.

    The same submission gets its recorded marks again, and another raises `AlreadyOpenedError`. A malformed
    one raises `ValueError`, and does not use up the attempt.

    Args:
        folder: The interview's folder, or one inside it.
        reuse: Why you want another submission marked. Every debrief from then on shows the reason.
        encoding: That of the submission's files, if a spreadsheet did not save them as UTF-8.
    """
    path = find_interview(Path(folder).expanduser())
    interview = read_interview(path)
    record = SealedRecord(interview.labels.to_dict(), path / _RECORD)
    try:
        submission = read_submission(path, interview.task, encoding)
    except ValueError as error:
        raise ValueError(f"{error}\nNothing was marked, so this does not count as an attempt.") from None
    audit = Audit(interview.task)
    try:
        result = record.open(
            submission.probabilities,
            lambda: _scores(submission, interview, audit),
            settings=_settings(submission),
            reuse=reuse,
        )
    except AlreadyOpenedError:
        raise AlreadyOpenedError(
            f"This interview has had its debrief, and the submission has changed since. The debrief is in "
            f"{path / 'debrief.txt'}. Set a new interview, or have this submission marked as a second look "
            'with --reuse "your reason".'
        ) from None
    sections = [
        [f"DEBRIEF: {interview.level}, seed {interview.seed}", *result.status.splitlines()],
        _findings_section(submission, interview, audit),
        _split_section(check_split(submission.split, interview, audit.groups)),
        _estimate_section(result, interview),
        _marks_section(result, interview, _why_no_marks(submission, result, interview)),
    ]
    text = "\n\n".join("\n".join(section) for section in sections) + "\n"
    _save(path / ("debrief.txt" if result.opening == 1 else f"debrief-{result.opening}.txt"), text.encode())
    return text


def _save(path: Path, text: bytes) -> None:
    """A debrief that is there may hold the candidate's notes, so it stays unless it lacks its end."""
    if not path.exists():
        write_atomically(path, text)
        return
    found = path.read_bytes()
    lacks_its_end = found.startswith(b"DEBRIEF") and b"refits on every document." not in b" ".join(
        found.split()
    )
    if found != text and (text.startswith(found) or lacks_its_end):
        repair(path, text)


def _settings(submission: Submission) -> dict[str, object]:
    split = "\n".join(sorted(submission.split["document"] + "," + submission.split["part"]))
    return {
        "threshold": submission.threshold,
        "estimate": submission.estimate,
        "findings": submission.findings,
        "split": hashlib.sha256(split.encode()).hexdigest(),
    }


def _scores(submission: Submission, interview: Interview, audit: Audit) -> dict[str, Any]:
    solutions = [submission, careless(interview.task), careful(interview.task, audit)]
    assessed = [assess(solution, interview, audit.groups) for solution in solutions]
    scores = {}
    for solver, own in zip(_SOLVERS, assessed, strict=True):
        figures = {"expected": own.estimate, "test": own.result, "auroc": own.auroc}
        for name, value in (figures | marks(own, assessed[1:], interview)).items():
            scores[f"{solver} {name}"] = value
    return scores


def _paragraph(text: str, indent: int = 2) -> str:
    margin = " " * indent
    return textwrap.fill(
        text, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def _reread(chapter: str) -> str:
    return f"Reread chapter {int(chapter[:2])} ({chapter}.ipynb)."


def _findings_section(submission: Submission, interview: Interview, audit: Audit) -> list[str]:
    claimed, planted = submission.findings, interview.faults
    found = check_findings(claimed, planted, interview.task.asked)
    outcomes = {"caught": found.caught, "missed": found.missed, "imagined": found.imagined}
    lines = ["FINDINGS: " + ", ".join(f"{len(names)} {outcome}" for outcome, names in outcomes.items())]
    for outcome, names in outcomes.items():
        for name in names:
            answer = planted.get(name) or claimed[name]
            title = f"  {outcome.capitalize()}: {name}" + ("" if answer == YES else f" ({answer})")
            evidence = audit.evidence(name, answer)
            if name == "model_annotator":
                evidence += f" {_WHY_A_MODEL_MATTERS}"
            if claimed.get(name, answer) != answer:
                evidence += f" You named {claimed[name]}. {audit.evidence(name, claimed[name])}"
            if outcome != "caught":
                evidence += f" {_reread(FAULTS[name].chapter)}"
            lines += ["", title, _paragraph(evidence, 4)]
    if found.left_out:
        lines += ["", _paragraph(f"Rightly left out: {', '.join(found.left_out)}.")]
    return lines


def _split_section(split: SplitCheck) -> list[str]:
    sentences = [f"You trained on {split.trained} documents and held out {split.held_out}."]
    if split.too_small:
        sentences.append(f"Each part needs at least {MIN_PART_SIZE}.")
    for cause, wording in _CAUSES.items():
        if leaked := getattr(split.leaks, cause):
            sentences.append(f"Of those held out, {len(leaked)} {wording}, such as {min(leaked)}.")
    if split.leaky:
        sentences.append(_reread("02_leakage_free_splits"))
    elif split.leaked:
        sentences.append(f"That is within the allowance of {LEAK_ALLOWANCE:.0%}.")
    outcome = "it leaked" if split.leaky else "too small" if split.too_small else "sound"
    return [f"SPLIT: {outcome}", _paragraph(" ".join(sentences))]


def _estimate_section(result: FinalResult, interview: Interview) -> list[str]:
    expected: float = result.scores["you expected"]
    test: Interval = result.scores["you test"]
    low, high = (test.estimate,) * 2 if math.isnan(test.low) else (test.low, test.high)
    outcome = "too high" if expected > high else "too low" if expected < low else "inside the interval"
    interval = f"with a 95% interval of {low:.3f} to {high:.3f}" if low < high else "with no interval"
    sentences = [
        f"You expected an {interview.task.metric} of {expected:.3f}. The test gave {test.estimate:.3f}, "
        f"{interval}, so you were out by "
        f"{expected - test.estimate:+.3f}."
    ]
    if outcome != "inside the interval":
        error = result.scores["careful expected"] - result.scores["careful test"].estimate
        sentences.append(f"The careful solution was out by {error:+.3f}.")
    if outcome == "too high":
        sentences.append(
            "A leak, a shortcut or drift can each flatter a validation score, and so can choosing the "
            f"threshold on few positive documents. {_reread('07_final_evaluation')}"
        )
    elif outcome == "too low":
        sentences.append(
            "Faulty votes among the validation labels make a model look worse than it is, and a small "
            f"validation part is noisy. {_reread('07_final_evaluation')}"
        )
    return [f"ESTIMATE: {outcome}", _paragraph(" ".join(sentences))]


def _why_no_marks(submission: Submission, result: FinalResult, interview: Interview) -> str:
    """Explain marks that the sections above would lead one to expect."""
    if (
        not result.scores["you total"]
        and interview.version == 1
        and is_first_starter(submission, interview.task)
    ):
        return "This is what the starter notebook hands in as it is. Marks are for what you add to it. "
    flagged = submission.probabilities >= submission.threshold
    if not result.scores["you estimate"] and flagged.nunique() == 1:
        return f"You flag {'every' if flagged.all() else 'no'} text, so your estimate earns no marks. "
    earned = sum(result.scores[f"you {heading}"] for heading in ("estimate", "goal", "ranking"))
    if not earned and not beats_chance(submission, interview):
        return "Your probabilities rank the texts no better than chance, so the model earns no marks. "
    return ""


def _marks_section(result: FinalResult, interview: Interview, remark: str) -> list[str]:
    def row(title: str, name: str, form: str) -> str:
        values = (result.scores[f"{solver} {name}"] for solver in _SOLVERS)
        return f"  {title:<18}" + "".join(
            f"{getattr(value, 'estimate', value):>10{form}}" for value in values
        )

    metric, most = interview.task.metric, {**MARKS, "total": sum(MARKS.values())}
    return [
        f"MARKS: {result.scores['you total']} of {most['total']}",
        " " * 20 + "".join(f"{solver:>10}" for solver in _SOLVERS),
        row(f"expected {metric}", "expected", ".3f"),
        row(f"test {metric}", "test", ".3f"),
        row("test AUROC", "auroc", ".3f"),
        "",
        *(row(f"{heading} (of {most[heading]})", heading, "d") for heading in most),
        "",
        _paragraph(
            f"{remark}Flagging every text gives an {metric} of {flag_all_score(interview):.3f}. The careless "
            "solution audits nothing, splits the vote rows at random and keeps a threshold of 0.5. The "
            "careful one audits the same file as you did, mends what it finds, splits by group, chooses "
            "its threshold on validation and then refits on every document."
        ),
    ]
