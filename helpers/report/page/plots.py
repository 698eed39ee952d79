"""The page's four plots."""

import base64
import io
from collections.abc import Callable

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...evaluation.thresholds import OperatingPoint
from ..evaluation_plots import plot_precision_recall, plot_reliability
from ..sections import Report
from ..sections.shared import present
from ..style import BLUE, BOOK_STYLE, ORANGE


def figure_address(draw: Callable[[Axes, Report], None], report: Report) -> str:
    """A figure as a data address. Users' words stay out of figures: the font would lack their scripts."""
    image = io.BytesIO()
    with mpl.rc_context({**BOOK_STYLE, "svg.hashsalt": "report"}):
        figure = Figure(figsize=(3.9, 2.9))
        draw(figure.add_subplot(), report)
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _coverage(ax: Axes, report: Report) -> None:
    documents = report["coverage"]["documents_by_votes"]
    sizes = np.array(list(documents), dtype=int)
    ax.bar(sizes, list(documents.values()), width=0.7, color=BLUE, edgecolor=BLUE)
    ax.set(xlabel="Votes on the document", ylabel="Documents", xlim=(0.4, max(sizes.max(), 4) * 1.02 + 0.6))
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _shares(ax: Axes, report: Report) -> None:
    table = pd.DataFrame(report["vote_shares"])
    disputed = table["share"].between(0, 1, inclusive="neither")
    bars = table["count"].groupby((table["share"] * 20).round().clip(1, 19).where(disputed) / 20).sum()
    ax.bar(table["share"][~disputed], table["count"][~disputed], 0.045, color=BLUE, label="no dissent")
    if disputed.any():
        ax.bar(bars.index, bars, 0.045, color=ORANGE, label="disputed")
    votes = "that are positive" if len(report["classes"]) == 2 else "for the leading class"
    ax.set(xlabel=f"Share of the votes {votes}", ylabel="Documents", xlim=(-0.06, 1.06))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="upper center" if len(report["classes"]) == 2 else "best")


def _calibration(ax: Axes, report: Report) -> None:
    for (name, model), colour in zip(
        present(report["baselines"])["models"].items(), (BLUE, ORANGE), strict=False
    ):
        plot_reliability(pd.DataFrame(model["calibration"]), label=f"{name} targets", color=colour, ax=ax)
    if len(report["classes"]) > 2:
        ax.set(xlabel="Probability of the predicted class", ylabel="Its share of the votes")
    ax.legend(loc="best", fontsize="small")


def _precision_recall(ax: Axes, report: Report) -> None:
    baselines = present(report["baselines"])
    scores = {k: v["estimate"] for k, v in baselines["models"][baselines["frozen"]]["scores"].items()}
    point = OperatingPoint(
        baselines["threshold"] or 0, scores["precision"], scores["recall"], scores["f1"], np.nan
    )
    plot_precision_recall(pd.DataFrame(baselines["precision_recall"]), points={"threshold": point}, ax=ax)
    ax.legend(loc="lower left", fontsize="small")


FIGURES = {
    "coverage": _coverage,
    "shares": _shares,
    "calibration": _calibration,
    "precision_recall": _precision_recall,
}
