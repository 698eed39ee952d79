"""report.html, drawn from the content of report.json and nothing else."""

import base64
import io
from collections import Counter
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..data.wording import counted, listed
from ..evaluation.thresholds import OperatingPoint
from . import _levels, _thin
from ._direction import isolate, settle
from ._outliers import outlying
from ._scores import SCORES, Definitions, capitalised, final_scores, number, on_new_texts
from ._summary import summary
from ._verdicts import verdicts
from .evaluation_plots import plot_precision_recall, plot_reliability
from .style import BLUE, BOOK_STYLE, ORANGE

_Report = dict[str, Any]

_MOST_ANNOTATORS = 25
_CHAPTERS = {
    1: "Data audit",
    2: "Leakage-free splits",
    3: "Soft and hard targets",
    5: "Agreement",
    6: "Choosing on validation",
    7: "The final evaluation",
    10: "Who to trust",
    18: "Stars, not yes or no",
    21: "Can a model replace an annotator?",
    22: "A few people and many predictions",
}


def render_page(report: _Report) -> str:
    """The whole page. It has no script, and loads nothing from elsewhere."""
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=settle,
    )
    pages.filters |= {"number": number, "counted": counted, "listed": listed, "isolate": isolate}
    pages.filters |= {"capitalised": capitalised, "defining": Definitions()}
    pages.globals |= {"thin": _thin, "levels": _levels, "known_scores": SCORES, "judge": verdicts}
    pages.globals |= {"on_new_texts": on_new_texts, "final_scores": final_scores}
    unusual = outlying(report["annotator_table"])
    annotators = {row["annotator"]: row for row in (*_varied(unusual), *report["annotator_table"])}
    return pages.get_template("report.html").render(
        report,
        chapters=_CHAPTERS,
        summary=summary(report),
        binary=len(report["classes"]) == 2,
        verdicts=Counter(row["verdict"] for row in unusual).most_common(),
        shown_annotators=list(annotators.values())[:_MOST_ANNOTATORS],
        unusual={row["annotator"] for row in unusual},
        figure=lambda name: _figure(_FIGURES[name], report),
    )


def _varied(unusual: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """As many as the page has room for, with the clearest cases of every verdict among them."""
    seen: Counter[str] = Counter()
    turns = {}
    for row in unusual:
        seen[row["verdict"]] += 1
        turns[row["annotator"]] = seen[row["verdict"]]
    chosen = set(sorted(turns, key=turns.__getitem__)[:_MOST_ANNOTATORS])
    return [row for row in unusual if row["annotator"] in chosen]


def _figure(draw: Callable[[Axes, _Report], None], report: _Report) -> str:
    """A figure as a data address. Users' words stay out of figures: the font would lack their scripts."""
    image = io.BytesIO()
    with mpl.rc_context({**BOOK_STYLE, "svg.hashsalt": "report"}):
        figure = Figure(figsize=(3.9, 2.9))
        draw(figure.add_subplot(), report)
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _coverage(ax: Axes, report: _Report) -> None:
    documents = report["coverage"]["documents_by_votes"]
    sizes = np.array(list(documents), dtype=int)
    ax.bar(sizes, list(documents.values()), width=0.7, color=BLUE, edgecolor=BLUE)
    ax.set(xlabel="Votes on the document", ylabel="Documents", xlim=(0.4, max(sizes.max(), 4) * 1.02 + 0.6))
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _shares(ax: Axes, report: _Report) -> None:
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


def _calibration(ax: Axes, report: _Report) -> None:
    for (name, model), colour in zip(report["baselines"]["models"].items(), (BLUE, ORANGE), strict=False):
        plot_reliability(pd.DataFrame(model["calibration"]), label=f"{name} targets", color=colour, ax=ax)
    if len(report["classes"]) > 2:
        ax.set(xlabel="Probability of the predicted class", ylabel="Its share of the votes")
    ax.legend(loc="best", fontsize="small")


def _precision_recall(ax: Axes, report: _Report) -> None:
    baselines = report["baselines"]
    scores = {k: v["estimate"] for k, v in baselines["models"][baselines["frozen"]]["scores"].items()}
    point = OperatingPoint(
        baselines["threshold"], scores["precision"], scores["recall"], scores["f1"], np.nan
    )
    plot_precision_recall(pd.DataFrame(baselines["precision_recall"]), points={"threshold": point}, ax=ax)
    ax.legend(loc="lower left", fontsize="small")


_FIGURES = {
    "coverage": _coverage,
    "shares": _shares,
    "calibration": _calibration,
    "precision_recall": _precision_recall,
}
