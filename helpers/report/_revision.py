"""How a run's documents differ from those of the folder's split, and whether that looks like a slip."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from ..data.wording import counted, listed, quoted
from ._ledger import Ledger

_MAX_SHARE = 0.1  # of the documents, that one run may remove or edit without being asked
_MAX_REMOVED_WITH_A_FILE = 5


@dataclass(frozen=True)
class Revision:
    """The documents that are `new` or have come back, those that are `edited`, and those `removed`."""

    new: pd.Index
    edited: pd.Index
    removed: pd.Index

    @classmethod
    def between(cls, ledger: Ledger, versions: pd.DataFrame, left_out: Collection[str]) -> "Revision":
        """Compare the last run with these `fingerprints`. Nobody misses a document that was left out."""
        before = ledger.present.index
        removed = before.difference(versions.index, sort=False).difference(list(left_out), sort=False)
        return cls(versions.index.difference(before, sort=False), ledger.differing(versions), removed)

    def __bool__(self) -> bool:
        return bool(len(self.new) or len(self.edited) or len(self.removed))

    def doubt(self, ledger: Ledger, left_out: Collection[str], unnamed: Collection[str]) -> str | None:
        """Why this may be a forgotten file or option, and the cure. The last run read the `unnamed` files."""
        old, removed = ledger.present.index.difference(list(left_out)), self.removed
        batches = ledger.first["batch"]
        whole_batch = not batches[removed].isin(batches[old.difference(removed)]).all()
        with_a_file = unnamed and len(removed) > _MAX_REMOVED_WITH_A_FILE
        if len(removed) > _MAX_SHARE * len(old) or whole_batch or with_a_file:
            lacked = (
                f"all {len(old):,}" if len(removed) == len(old) else f"{len(removed):,} of its {len(old):,}"
            )
            files = f", and the last run also read {listed(unnamed, quote=False, limit=3)}" if unnamed else ""
            return (
                f"it was made from other documents: these votes lack {lacked} ({listed(removed, limit=3)})"
                f"{files}. To add a batch, name the earlier files as well as the new one, with the same "
                "options and --extend. If you mean to remove them, pass --accept-changes."
            )
        if len(self.edited) > _MAX_SHARE * len(old):
            return (
                f"it was made from other texts or groups: {counted(len(self.edited), 'document')} had "
                f"another, such as {quoted(self.edited[0])}. Pass --text, --document and --group as they "
                "were then. If you mean to edit them, pass --accept-changes."
            )
        return None
