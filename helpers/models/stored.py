"""A fitted baseline as a file: a zip of NumPy arrays and one JSON object. Loading it runs no code."""

import io
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._common.arrays import Floats, as_probabilities, as_texts
from .._common.storage import require_version, write_atomically
from ..data.classes import in_votes_order
from .baseline import Baseline, TextBaseline
from .class_baseline import ClassBaseline
from .features import TextFeatures

_FORMAT = "split-decisions model"
_VERSION = 1  # Any change to how a text becomes features needs a new one.
_ABOUT = "about.json"
_WEIGHTS = {TextBaseline: ("coef_", "intercept_"), ClassBaseline: ("_weights", "_biases", "_base", "_shapes")}
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True, eq=False, repr=False)
class StoredModel:
    """A fitted baseline, with all that it takes to treat new texts as validation's were.

    Attributes:
        baseline: A `TextBaseline` or `ClassBaseline`.
        threshold: With two classes, a probability of at least this is labelled 1. Otherwise it is not used.
        longest_text: How many characters of a text are read, or None for all.
        top_words: The words that weigh most for each class, as `top_words` gives them, if they were stored.
        columns: The column that held the "text", and the "document", in the file of votes.
    """

    baseline: Baseline
    threshold: float | None = 0.5
    longest_text: int | None = None
    top_words: pd.DataFrame | None = None
    columns: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if type(self.baseline) not in _WEIGHTS or not hasattr(self.baseline, "features_"):
            raise ValueError("Only a fitted baseline can be stored. Pass what fit_baseline returns.")
        if self.binary:
            as_probabilities(np.array([self.threshold], dtype=float), "threshold")

    def __repr__(self) -> str:
        threshold = f", threshold={self.threshold:.4g}" if self.binary else ""
        return f"StoredModel(classes={self.classes_.tolist()}{threshold})"

    @property
    def binary(self) -> bool:
        """Whether the classes are 0 and 1."""
        return isinstance(self.baseline, TextBaseline)

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes in the votes' order, which is that of the columns of `predict_proba`."""
        model = self.baseline
        return model.classes_[model._ranks] if isinstance(model, ClassBaseline) else model.classes_

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return the probability of each class, shape (N, K)."""
        cut = [text[: self.longest_text] for text in as_texts(texts)]
        return np.asarray(in_votes_order(self.baseline.predict_proba(cut)))

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        """Return each text's label, shape (N,)."""
        return self.labels(self.predict_proba(texts))

    def labels(self, probabilities: Floats) -> NDArray[Any]:
        """Return the labels for probabilities (N, K): by the threshold, or else the most probable class."""
        if self.binary and self.threshold is not None:
            return np.asarray(probabilities[:, 1] >= self.threshold, dtype=np.int64)
        return np.asarray(self.classes_[::-1][probabilities[:, ::-1].argmax(axis=1)])  # Of equals, the last.

    def save(self, path: str | Path) -> None:
        """Write the model's file, which `load_model` reads."""
        write_atomically(Path(path).expanduser(), self.encode())

    def encode(self) -> bytes:
        """Return the content of the model's file."""
        model = self.baseline
        arrays = model.features_.to_arrays()
        arrays |= {name.strip("_"): getattr(model, name) for name in _WEIGHTS[type(model)]}
        about = {
            "format": _FORMAT,
            "version": _VERSION,
            "kind": type(model).__name__,
            "parameters": {name: value for name, value in model.get_params().items() if name != "order"},
            "classes": self.classes_,
            "threshold": self.threshold if self.binary else None,
            "longest_text": self.longest_text,
            "top_words": None if self.top_words is None else self.top_words.to_dict("list"),
            "columns": self.columns,
        }
        members = {_ABOUT: json.dumps(about, indent=1, default=lambda array: array.tolist()).encode()}
        for name, array in arrays.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in members.items():  # With no date, the same model gives the same bytes.
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)
        return file.getvalue()


def decode_model(content: bytes, path: Path) -> StoredModel:
    """Return the model in a file's content. `path` names the file in errors."""
    damaged = ValueError(
        f"{path} is damaged, or is not a stored model. It has not been changed. Restore it from a backup, "
        "or run `split-decisions report` on its folder again."
    )
    try:
        with ZipFile(io.BytesIO(content)) as archive:  # Reading a member checks it against its CRC.
            members = {name: archive.read(name) for name in archive.namelist()}
        about = json.loads(members.pop(_ABOUT))
        kind, version = about["format"], about["version"]
    except _DAMAGE:
        raise damaged from None
    if kind != _FORMAT:
        raise damaged
    require_version(path, version, _VERSION)
    try:
        model = _assemble(about, members)
        probe = model.predict_proba(["A text."])  # Arrays that do not fit together fail here.
    except _DAMAGE:
        raise damaged from None
    if probe.shape != (1, len(model.classes_)):
        raise damaged
    return model


def _assemble(about: dict[str, Any], members: dict[str, bytes]) -> StoredModel:
    arrays = {
        name.removesuffix(".npy"): np.load(io.BytesIO(content), allow_pickle=False)
        for name, content in members.items()
    }
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError
    kind = {kind.__name__: kind for kind in _WEIGHTS}[about["kind"]]
    parameters = about["parameters"] | {name: tuple(about["parameters"][name]) for name in ("C", "blend")}
    if parameters.get("calibration") is not None:
        parameters["calibration"] = np.array(parameters["calibration"], dtype=float)
    model = kind(**parameters)
    model.features_, model.classes_ = TextFeatures.from_arrays(arrays), pd.Index(about["classes"]).to_numpy()
    if isinstance(model, ClassBaseline):
        model._name_classes(pd.Index(about["classes"]))
        model._keep_order()
    for name in _WEIGHTS[kind]:
        setattr(model, name, arrays[name.strip("_")])
    words = None if about["top_words"] is None else pd.DataFrame(about["top_words"])
    return StoredModel(model, about["threshold"], about["longest_text"], words, dict(about["columns"]))
