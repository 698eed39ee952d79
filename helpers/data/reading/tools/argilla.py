"""Argilla 2: records with their responses, nested or flattened. A suggestion is no vote."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ..table import Status, Table, filled

_STATUS = {None: Status.UNKNOWN, "submitted": Status.SUBMITTED, "discarded": Status.SKIPPED}
_FLAT_EXPORT = "The flat export, dataset.records.to_list(flatten=True), has each response's status."


def is_task(record: dict[str, Any]) -> bool:
    """Whether a record is Argilla's."""
    nested = isinstance(record.get("fields"), dict) and isinstance(record.get("responses"), dict)
    flat = {"_server_id", "status"} <= record.keys() or any(
        name.endswith(".responses.users") for name in record
    )
    return nested or flat


def votes(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A row for each person's response."""
    if isinstance(record.get("fields"), dict):
        data, responses = (record.get("metadata") or {}) | record["fields"], record["responses"]
    else:
        data, responses = _unflattened(record)
    people: dict[str, dict[str, Any]] = {}
    for question, answers in responses.items():
        for answer in answers or []:
            row = people.setdefault(answer["user_id"], {"answer": {}})
            row["answer"][question] = answer["value"]
            row["status"] = _STATUS.get(answer.get("status"), Status.CANCELLED)
    for person, row in (people or {"": {"status": Status.UNKNOWN}}).items():
        yield {"annotator": person, "data": data, **row}


def _unflattened(record: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    data, responses = {}, {}
    for name, value in record.items():
        if name.endswith(".responses"):
            lists = (record.get(name + suffix) or [] for suffix in ("", ".users", ".status"))
            responses[name.removesuffix(".responses")] = [
                {"value": answer, "user_id": person, "status": status}
                for answer, person, status in zip_longest(*lists)
            ]
        elif not (name in ("id", "status", "_server_id") or ".responses" in name or ".suggestion" in name):
            data[name] = value
    return data, responses


def without_statuses(table: Table, records: list[dict[str, Any]]) -> None:
    """The nested export does not mark drafts. A record that is still pending is likely to hold some."""
    problem = "this export does not say which responses were submitted, and which are drafts or discarded"
    if any(one.get("status") == "pending" and any((one.get("responses") or {}).values()) for one in records):
        raise ValueError(f"{table.name}: {problem}, and some of its records are pending. {_FLAT_EXPORT}")
    table.rows["status"][filled(table.cells["annotator"]) & (table.rows["status"] == 0)] = Status.SUBMITTED
    table.guesses.append(f"Every response is counted, since {problem}. {_FLAT_EXPORT}")
