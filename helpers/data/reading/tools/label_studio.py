"""Label Studio: its full JSON, a file per annotation from cloud storage, and its flat CSV and JSON-MIN."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..contents import Contents, varies_within
from ..names import fold, is_remark
from ..schema import Schema
from ..table import Cell, Keyed, Status, Table, column_of, each, filled, satisfies

_OWN = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "was_cancelled"}
_ANSWERS = ("choices", "rating", "taxonomy")


def is_task(record: dict[str, Any]) -> bool:
    """Whether a record is a task with its annotations, or an annotation with its task."""
    if isinstance(record.get("task"), dict):
        return {"result", "completed_by"} <= record.keys()
    annotations = record.get("annotations")
    if not (isinstance(record.get("data"), dict) and isinstance(annotations, list)):
        return False
    return all(isinstance(one, dict) and one.keys() & {"result", "completed_by"} for one in annotations[:1])


def votes(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A row for each annotation. A model's predictions and unsent drafts are not votes."""
    if "task" in task:
        task = {**task["task"], "annotations": [task]}
    for annotation in task["annotations"] or [{}]:
        person, results = annotation.get("completed_by"), annotation.get("result") or []
        answers = {one.get("from_name", "choice"): _answer(one.get("value", {})) for one in results}
        status = Status.UNKNOWN if person is None else Status.SUBMITTED
        yield {
            **({"id": task["id"]} if task.get("id") else {}),
            "annotator": person.get("email") or person.get("id") if isinstance(person, dict) else person,
            **{name: annotation.get(name) for name in ("created_at", "updated_at", "was_cancelled")},
            "status": Status.CANCELLED if annotation.get("was_cancelled") else status,
            "data": task["data"],
            "answer": {question: answer for question, answer in answers.items() if answer is not None},
        }


def _answer(value: dict[str, Any]) -> Any:
    if value.get("taxonomy"):
        return [" > ".join(path) for path in value["taxonomy"]]
    return value.get("rating") if value.get("choices") is None else value["choices"]


def wrote(table: Table, names: dict[str, str]) -> bool:
    """Whether a flat table is a CSV or JSON-MIN export."""
    timed = bool({"lead_time", "created_at"} & names.keys())
    return {"id", "annotator", "annotation_id"} <= names.keys() and timed


def mark(table: Table, names: dict[str, str], schema: Schema) -> None:
    """The flat exports mix the task's own columns with the answers. Only an answer differs within a task."""
    cells = table.cells
    for name in table.doubled & _OWN:  # an uploaded ID beside the tool's id
        first, again = names[name], names[f"{name} (again)"]
        own, uploaded = (first, again) if first == name else (again, first)
        cells[first], cells[f"data.{uploaded.removesuffix(' (again)')}"] = cells[own], cells[uploaded]
        del cells[again]
    table.doubled = table.doubled - _OWN
    table.reserved |= {names[name] for name in _OWN & names.keys()}
    table.roles = {"document": [names["id"]], "annotator": [names["annotator"]]}
    table.rows["status"] = filled(cells[names["annotation_id"]]) * Status.SUBMITTED
    if "was_cancelled" in names:
        cancelled = satisfies(table.text(names["was_cancelled"]), lambda cell: fold(cell) == "true")
        table.rows["status"][cancelled] = Status.CANCELLED
    for title in table.columns:
        question, _, kind = title.rpartition(".")
        if question and kind in _ANSWERS:
            answers = each(cells.pop(title), _paths if kind == "taxonomy" else lambda cell: cell)
            others = cells.get(question, answers).to_numpy(object)
            cells[question] = column_of(np.where(filled(answers), answers.to_numpy(object), others).tolist())
            table.reserved.discard(question)
        elif title not in table.reserved:
            cells[title] = each(cells[title], _unpacked)

    contents = Contents(table, Schema())
    others = [name for name in table.columns if name not in table.reserved and not name.startswith("data.")]
    others = [name for name in others if not (is_remark(name) or contents.is_prose(name))]
    varying = [name for name in others if varies_within(table.text(name), cells[names["id"]], blanks=True)]
    unsure = list(filter(contents.vocabulary, others))
    if varying or len(unsure) > 1:
        table.roles["label"] = varying or unsure


def _paths(cell: Cell) -> Cell:
    """A taxonomy in JSON-MIN is a list of objects, each with a list of paths."""
    return tuple(path for one in cell for path in ([one] if isinstance(one, str) else one)) or ""


def _unpacked(cell: Cell) -> Cell:
    """In CSV, any answer but a single choice is JSON."""
    if isinstance(cell, Keyed):
        return ""
    if not (
        isinstance(cell, str) and cell.lstrip("[").startswith(tuple(f'{{"{kind}":' for kind in _ANSWERS))
    ):
        return cell
    try:
        value = json.loads(cell)
        answer = _answer(value[0] if isinstance(value, list) else value)
    except (ValueError, TypeError, AttributeError):
        return cell
    return tuple(map(str, answer)) if isinstance(answer, list) else str(answer)
