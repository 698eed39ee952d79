"""Findings about the votes: their classes, their agreement and those who cast them."""

from collections.abc import Iterator

from ...data.wording import counted, listed
from .._finding import Finding, Report, graded
from .._levels import LOWEST_USABLE, agreement_level
from .._outliers import AGREES_LESS, HABITS, UNINFORMATIVE, UNLIKE_THE_REST, gap, outlying, why_outlying
from .._scores import with_interval
from .._thin import FEW_OF_A_CLASS
from ..audit import FEW_VOTES

_WORTH_MERGING = 0.05


def classes(report: Report) -> Iterator[Finding]:
    if len(report["classes"]) > 2:
        yield from _rare_classes(report)
        return
    (negative, positive), total, few = _class_sizes(report)
    rarer, name = min((positive, "positive"), (negative, "negative"))
    if rarer < few:
        yield Finding(
            "few_examples",
            "high",
            f"Too few documents are {name}" if rarer else f"No document is {name}",
            f"The majority label is {name} for {rarer:,} of {counted(total, 'document')}"
            f"{_outside_test(report)}. A score cannot be trusted with so few examples of a class.",
            "Check that the labels were read as you meant. If they were, label more documents.",
            1,
        )


def _class_sizes(report: Report) -> tuple[list[int], int, int]:
    """The documents with each label outside the test part, their total, and how few of them is too few."""
    sizes = [row["documents"] for row in report["class_table"]]
    if parts := report["split"].get("parts"):
        sizes = [
            sum(pair)
            for pair in zip(parts["train"]["by_class"], parts["validation"]["by_class"], strict=True)
        ]
    return sizes, round(sum(sizes)), round(FEW_OF_A_CLASS * sum(sizes) / report["documents"])


def _outside_test(report: Report) -> str:
    return " outside the test part" * ("parts" in report["split"])


def _rare_classes(report: Report) -> Iterator[Finding]:
    sizes, total, few = _class_sizes(report)
    table = [row | {"documents": size} for row, size in zip(report["class_table"], sizes, strict=True)]
    used = [row for row in table if row["votes"]]
    rare = sorted((row for row in used if row["documents"] < few), key=lambda r: r["documents"])
    if rare or len(used) == 1:
        named = listed(
            [f"“{row['class']}” ({row['documents']:,})" for row in rare or used], quote=False, limit=6
        )
        title = f"Too few documents are “{rare[0]['class']}”" if rare else "Every vote is for one class"
        yield Finding(
            "few_examples",
            "high" if len(used) - len(rare) < 2 else "medium",
            f"{len(rare)} classes have too few documents" if len(rare) > 1 else title,
            f"Documents with the label, of {total:,}{_outside_test(report)}: {named}. A class with under "
            f"{few} may miss a part of the split, and its scores, which count in macro-F1 as "
            "much as any other's, are mostly luck.",
            "Label more documents of these kinds, or merge classes. Meanwhile judge models by cross-entropy.",
            18,
        )
    if unused := [f"“{row['class']}”" for row in table if not row["votes"]]:
        yield Finding(
            "unused_class",
            "low",
            f"Nobody chose {listed(unused, quote=False, limit=3)}",
            "A class with no vote keeps its column, and the baseline gives it a probability near 0.",
            "Check that the classes are named as the file spells them, and that all were on offer.",
            18,
        )


def agreement(report: Report) -> Iterator[Finding]:
    section = report["agreement"]
    if "absent" in section or section["reading"] is None:
        return
    alpha = section["alpha"]
    if (level := agreement_level(alpha["estimate"])).severity:
        yield Finding(
            "low_agreement",
            level.severity,
            f"Agreement is {level.word}",
            f"Krippendorff's {'ordinal ' * report['ordered']}α is {with_interval(alpha)}, "
            f"under the {LOWEST_USABLE} usually asked of usable labels. Two votes on a document agree "
            f"{section['raw_agreement']:.0%} of the time, some of that by chance.",
            "Read the most disputed texts. Mend the guideline where it is silent, and keep the vote shares "
            "where people really differ.",
            5,
        )


def mixed_up(report: Report) -> Iterator[Finding]:
    worst = report["agreement"].get("merge")
    if worst and (gain := worst["alpha_if_merged"] - worst["alpha"]) >= _WORTH_MERGING:
        yield Finding(
            "confused_classes",
            "medium" if gain >= 2 * _WORTH_MERGING else "low",
            f"People mix up “{worst['first']}” and “{worst['second']}”",
            f"That pair is {worst['share']:.0%} of all disagreement{_outside_test(report)}. If the two "
            f"were one class, α would be {worst['alpha_if_merged']:.2f} and not {worst['alpha']:.2f}.",
            "Add borderline examples to the guideline, or merge the two if the difference does not matter.",
            18,
        )


def annotators(report: Report) -> Iterator[Finding]:
    if not (unusual := outlying(report["annotator_table"])):
        return
    worst, others = unusual[0], len(unusual) - 1
    share = sum(row["votes"] for row in unusual if row["verdict"] in UNINFORMATIVE) / report["votes"]
    advice = "Read some of their votes before you drop any: a different view is not carelessness."
    if worst["verdict"] == UNLIKE_THE_REST:
        advice = (
            "Either they judge differently or their documents differ. Give everyone a common batch to see."
        )
    elif worst["verdict"] == AGREES_LESS:
        advice += " If this is a model, name it with --judge."
    elif report["annotators"] == 2:
        advice = "Read where the two differ. With two annotators, the votes cannot say which is the odd one."
    yield Finding(
        "outlying_annotator",
        "high" if share >= 0.05 or abs(gap(worst)) >= 0.3 * _span(report) else "medium",
        f"An outlying annotator: {worst['annotator']} {HABITS[worst['verdict']]}",
        why_outlying(worst, report["ordered"])
        + (f" The table of annotators marks {others:,} more." if others else ""),
        advice,
        10,
    )


def _span(report: Report) -> float:
    """The greatest lean that there could be: 1 for a share, and on a scale the distance between its ends."""
    first, *_, last = classes = report["classes"]
    if not report["ordered"]:
        return 1
    return len(classes) - 1 if any(isinstance(one, str) for one in classes) else float(abs(last - first))


def coverage(report: Report) -> Iterator[Finding]:
    coverage, total = report["coverage"], report["documents"]
    single, pairs = coverage["single_vote"], coverage["documents_by_votes"].get("2", 0)
    if single >= total / 20 or single + pairs >= total / 2:
        yield Finding(
            "thin_coverage",
            graded(single / total, 0.1, 0.5),
            "Many documents have too few votes",
            f"Of {counted(total, 'document')}, {single:,} have one vote and {pairs:,} have two. One vote "
            "hides any disagreement, and two cannot settle it.",
            "Collect more votes, first for the validation and test parts.",
            1,
        )
    elif (coverage["occasional_votes"] or 0) >= report["votes"] / 5:
        yield Finding(
            "thin_coverage",
            "low",
            "Many votes come from annotators who cast few",
            f"{coverage['occasional_votes'] / report['votes']:.0%} of the votes are by annotators with fewer "
            f"than {FEW_VOTES} each, too few to judge them by.",
            "Give every annotator a common batch of documents.",
            10,
        )
