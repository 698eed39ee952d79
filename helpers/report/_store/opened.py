"""An opened test set stays exactly as it was, whatever a later run brings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..._common.storage import digest
from ..._common.wording import listed
from ...data.classes import in_votes_order
from .._content import Content
from .._study import Study
from ..sections.shared import present
from .state import State, vote_counts

_Columns = dict[str, list[Any]]


def accept_later_votes(
    study: Study, test: _Columns, origin: dict[str, Any], earlier: State, folder: Path, *, extend: bool
) -> tuple[dict[str, Any], int]:
    """The origin, which remembers the votes that the test part has had since it was opened, and their number.

    `test` is that part as these votes have it. Only an extension may add or replace a vote, and none may go
    unless its whole document does.
    """
    classes, ordered = earlier.report["classes"], earlier.report["ordered"]
    if (list(map(str, classes)), ordered) != (list(map(str, study.classes)), study.encoded.ordered):
        raise ValueError(
            f"The test set in {folder} was opened with the {'scale' if ordered else 'classes'} "
            f"{listed(classes)}, and these votes have other classes or another order. Nothing was changed. "
            "Read them as before. A new class makes a new task, with a new --out folder and new models."
        )
    rows = pd.Index(earlier.test["document"]).get_indexer(test["document"])
    if not (gained := vote_counts(test) - vote_counts(earlier.test)[rows]).any():
        return origin, 0
    problem = f"The votes on the test part have changed since the test set in {folder} was opened"
    # When most documents have a vote turned round, it is the meaning of the classes that has changed.
    turned = (gained < 0).any(axis=1).mean() > 0.5
    if turned or (gained.sum(axis=1) < 0).any():
        raise ValueError(
            f"{problem}: {'most documents have one altered or gone' if turned else 'some are gone'}. Nothing "
            "was changed. Name the earlier files, with the same options."
        )
    accepted = origin.get("later_votes")
    # Once documents have been removed, the digest of an earlier run no longer compares.
    if (
        not extend
        and digest(test) != accepted
        and not (accepted and len(rows) < len(earlier.test["document"]))
    ):
        raise ValueError(
            f"{problem}. Nothing was changed. Pass --extend. The test set then keeps the votes that it was "
            "opened with, and the later ones count only towards agreement."
        )
    return origin | {"later_votes": digest(test)}, int(gained.clip(min=0).sum())


def with_removed(content: Content, assignment: pd.DataFrame, earlier: State) -> tuple[Content, pd.DataFrame]:
    """Put back the test documents that the votes no longer hold: any later model is scored on them too."""
    removed = pd.Index(earlier.test["document"], name="document").difference(assignment.index)
    if removed.empty:
        return content, assignment
    if frozen := content.frozen:
        longest = present(content.report["baselines"])["longest_text"]
        p = in_votes_order(frozen.model.predict_proba([text[:longest] for text in earlier.test["text"]]))
        frozen = replace(frozen, test_probabilities=p[:, 1] if earlier.binary else p)
    # The rule reads metadata that went with those documents, so the controls stay as they were.
    controls = (
        earlier.controls
        and content.controls
        and earlier.controls | {"tuned_on": content.controls["tuned_on"]}
    )
    stored = pd.DataFrame(earlier.assignment).set_index("document").loc[removed]
    reissued = stored["group"].isin(assignment["group"][assignment["part"] != "test"])
    stored["group"] += reissued * (assignment["group"].max() + 1)
    return replace(content, frozen=frozen, controls=controls), pd.concat([assignment, stored]).sort_index()
