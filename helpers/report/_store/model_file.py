"""The model that a report's folder stores, and how it stands to the one that `final` scores."""

import hashlib
from pathlib import Path

import pandas as pd

from ...evaluation.record import TOLERANCE
from ...models.stored import StoredModel
from ..sections import Report
from ..sections.baselines import ModelFile
from ..sections.baselines.figures import Frozen
from ..sections.shared import present
from .state import BASELINE, MODEL, State


def store_model(folder: Path, state: State, earlier: State | None, fitted: Frozen | None) -> dict[str, bytes]:
    """Return the model files to write, and describe them under `stored_model` in the state's report.

    Once a test set is opened, its frozen baseline outlives any new fit to the same votes. So does its file,
    if there is one. When the votes change, a model that was scored is archived under another name.
    """
    before = earlier.report["stored_model"] if earlier else None
    old = _intact(folder, before) if before and before["is_frozen"] else None
    kept = bool(earlier and earlier.models and state.baseline == earlier.baseline)
    files, archived = {}, dict(before["set_aside"]) if before else {}
    scored = [number for number, name in earlier.models.items() if name == BASELINE] if earlier else []
    if old and scored and not kept:
        name = f"{Path(MODEL).stem}-opening-{min(scored, key=int)}.npz"
        files[name], archived = old, archived | dict.fromkeys(scored, name)
    state.report["stored_model"] = None
    if fitted and state.baseline:
        threshold = present(state.report["baselines"])["threshold"]
        same = state.is_frozen_baseline(fitted.test_probabilities) and (
            threshold is None or abs(threshold - state.baseline["threshold"]) <= TOLERANCE
        )
        files[MODEL] = old if old and kept else _as_stored(fitted, state.report).encode()
        state.report["stored_model"] = {
            "file": MODEL,
            "sha256": hashlib.sha256(files[MODEL]).hexdigest(),
            "is_frozen": same or files[MODEL] is old,
            "refit_differs": not same,
            "set_aside": archived,
        }
    return files


def _intact(folder: Path, description: ModelFile) -> bytes | None:
    content = (folder / MODEL).read_bytes() if (folder / MODEL).is_file() else b""
    return content if hashlib.sha256(content).hexdigest() == description["sha256"] else None


def _as_stored(fitted: Frozen, report: Report) -> StoredModel:
    section, read = present(report["baselines"]), report["reading"]["columns"] if report["reading"] else {}
    columns = {role: read[role][0] for role in ("text", "document") if role in read}
    if columns.get("document") == columns.get("text"):
        columns.pop("document", None)
    words = pd.DataFrame(section["top_words"], columns=["class", "word", "weight", "texts"])
    return StoredModel(fitted.model, section["threshold"], section["longest_text"], words, columns)
