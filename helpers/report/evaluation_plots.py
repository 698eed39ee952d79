"""Figures for judging a classifier, each drawn from a table that `split_decisions.evaluation` computes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..evaluation.thresholds import OperatingPoint
from .style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED

_LONGEST_LABEL = 40


def plot_precision_recall(
    curve: pd.DataFrame, *, points: Mapping[str, OperatingPoint] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a `precision_recall_curve` over the level that guessing reaches, and mark named thresholds."""
    ax = ax or _new_axes()
    # Steps, because a straight line between two points promises precision that no threshold gives.
    recall, precision = np.r_[0, curve["recall"]], np.r_[curve["precision"].iloc[0], curve["precision"]]
    ax.step(recall, precision, where="pre", color=BLUE, label="model")
    ax.axhline(precision[-1], color=GREY, linestyle="--", linewidth=1, label="guessing")
    for position, (name, point) in enumerate((points or {}).items()):
        colour, marker = (ORANGE, GREEN, PURPLE, RED)[position % 4], "os^D"[position % 4]
        ax.plot(point.recall, point.precision, marker, color=colour, markersize=8, label=name)
    ax.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.04))
    ax.legend(loc="best")
    return ax


def plot_reliability(
    table: pd.DataFrame, *, label: str | None = None, color: str = BLUE, ax: Axes | None = None
) -> Axes:
    """Draw a `calibration_table` against the diagonal. A dot's area grows with its share of the documents."""
    ax = ax or _new_axes()
    if not ax.lines:
        ax.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1, label="perfectly calibrated")
    ax.plot(table["predicted"], table["observed"], color=color, linewidth=1.2, label=label)
    areas = 10 + 400 * table["documents"] / table["documents"].sum()
    ax.scatter(table["predicted"], table["observed"], s=areas, color=color, zorder=3, clip_on=False)
    ax.set(xlabel="Mean predicted probability", ylabel="Observed positive share", xlim=(0, 1), ylim=(0, 1))
    ax.legend(loc="upper left")
    return ax


def _slice_label(by: str, name: str, documents: int) -> str:
    text = f"{by}: {name}"
    return f"{text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + '…'} ({documents:,})"


def plot_slices(table: pd.DataFrame, *, overall: float | None = None, ax: Axes | None = None) -> Axes:
    """Draw the error rates of `slice_scores` with their intervals, and the `overall` rate as a line."""
    ax = ax or _new_axes((6.4, 1.1 + 0.27 * len(table)))
    ways = pd.factorize(table.index.get_level_values("by"))[0]
    heights = np.arange(len(table)) + 0.5 * ways
    ax.hlines(heights, table["low"], table["high"], color=BLUE, linewidth=1.5)
    ax.plot(table["error_rate"], heights, "o", color=BLUE, clip_on=False)
    if overall is not None:
        ax.axvline(overall, color=GREY, linestyle="--", linewidth=1, label="all documents")
        ax.legend(loc="best")
    labels = [_slice_label(by, name, documents) for (by, name), documents in table["documents"].items()]
    ax.set_yticks(heights, labels, parse_math=False)  # A slice's name is data, even with dollar signs in it.
    ax.set(xlabel="Error rate", ylabel="Slice (documents)", xlim=(0, None), ylim=(heights.max() + 0.7, -0.7))
    return ax


def _new_axes(size: tuple[float, float] | None = None) -> Axes:
    import matplotlib.pyplot as plt  # The report brings its own axes, and should not wait for this.

    return plt.subplots(figsize=size)[1]
