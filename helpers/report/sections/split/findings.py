"""Findings about what makes a score too optimistic: leaks, repeated texts and uneven parts."""

from collections.abc import Iterator

from ...._common.terminal import shell_quote
from ...._common.wording import counted, listed, quoted
from .. import Report
from ..baselines.verdicts import with_and_without
from ..findings import Finding, graded
from . import SplitSection


def leaks(split: SplitSection) -> Iterator[Finding]:
    if leaked := sum(split["leaks"].values()):
        yield Finding(
            "leak",
            "high",
            f"The {'published ' * bool(split['published'])}split leaks",
            f"An earlier part gives away {counted(leaked, 'held-out document')}.",
            "It is kept so that scores compare with other people's, and they are optimistic. For a sound "
            "score, report into another folder without --part."
            if split["published"]
            else "Split again, with --new-split and another --seed, before you score anything.",
            2,
        )


def large_group(report: Report) -> Iterator[Finding]:
    split = report["split"]
    if "absent" not in split and split["largest_group"] > max(report["documents"] / 5, 10):
        yield Finding(
            "large_group",
            "medium",
            "One group dominates the split",
            f"{split['largest_group']:,} of {report['documents']:,} documents must stay together, so the "
            "parts may differ in size and in kind from what you expect.",
            "Find the group in split.csv. If it is one template or stock phrase, keep only a few copies.",
            2,
        )


def related(report: Report) -> Iterator[Finding]:
    split = report["split"]
    if "absent" in split or not (found := split.get("related")):
        return
    best, parts = found[0], split["parts"]
    name, share = name_in_file(best["column"]), best["test"] / parts["test"]["documents"]
    others = f" So do {listed((one['column'] for one in found[1:]), quote=False)}." if found[1:] else ""
    grouped = report["reading"] and report["reading"]["columns"].get("group")
    instead = ", in place of the present group," if grouped else ""
    yield Finding(
        "related_texts",
        graded(share, 0.02, 0.1),
        f"“{name}” ties related texts together, and the split cuts across it",
        f"{best['test']:,} of {counted(parts['test']['documents'], 'test document')} ({share:.0%}) and "
        f"{best['validation']:,} in validation share a value of “{name}” with a training document. Such "
        f"pairs of texts resemble each other, though too little to count as copies.{others}",
        f"Run the report with --group {shell_quote(name)}{instead} and --new-split before you score "
        "anything. Until then, scores overestimate a model that remembers.",
        2,
    )


def repeated(report: Report) -> Iterator[Finding]:
    split, baselines = report["split"], report["baselines"]
    if "absent" in split or not any(part["repeated"] for part in split["parts"].values()):
        return
    parts, test = split["parts"], split["parts"]["test"]
    comparison = None if "absent" in baselines else baselines["comparison"]
    scores = comparison and comparison["repeated_texts"] and with_and_without(comparison)
    share = max(parts[name]["repeated"] / parts[name]["documents"] for name in ("validation", "test"))
    yield Finding(
        "repeated_texts",
        graded(share, 0.02, 0.1),
        "Held-out documents repeat training texts",
        f"{test['repeated']:,} of {counted(test['documents'], 'test document')} and "
        f"{parts['validation']['repeated']:,} of {parts['validation']['documents']:,} in validation have the "
        "same text as a training document, or nearly."
        + " The split lets short stock phrases recur across groups." * bool(split["stock_phrases"])
        + (f" On validation, the baseline's {scores}." if scores else ""),
        "Quote the score without them, as this report does. It says how a model does on text that it has "
        "never met.",
        2,
    )


def uneven(report: Report) -> Iterator[Finding]:
    split = report["split"]
    if "absent" in split or not (found := split.get("uneven")):
        return
    worst, shares = found[0], found[0]["shares"]
    others = f" They differ in {listed((one['column'] for one in found[1:]), quote=False)} too." * bool(
        found[1:]
    )
    yield Finding(
        "uneven_parts",
        "medium" if worst["gap"] >= 0.2 else "low",
        f"The parts differ in “{worst['column']}”",
        f"Documents where it is “{worst['value'][:80]}” are {shares['train']:.0%} of train, "
        f"{shares['validation']:.0%} of validation and {shares['test']:.0%} of test.{others}",
        "A score then speaks for its own part's mix, so read the slices by this column."
        + " In a split by time, that change is what a model will meet." * split["by_time"],
        2,
    )


def name_in_file(column: str) -> str:
    """What `--group` calls a column of the vote table."""
    return column.removesuffix("_in_file")


def refuse_known_leak(split: SplitSection) -> None:
    """Raise ValueError if report.json's `split` leaks, or cuts across a column that ties texts together."""
    if leaked := sum(split["leaks"].values()):
        problem = f"an earlier part gives away {counted(leaked, 'held-out document')}"
        cure = "run `report` again and follow its finding, if it still makes one"
    elif related := split.get("related"):
        name = name_in_file(related[0]["column"])
        problem = f"it cuts across {quoted(name)}, which ties related texts together"
        cure = f"run `report` with --group {shell_quote(name)} and --new-split"
    else:
        return
    if split["published"]:
        cure = "report into another folder without --part"
    raise ValueError(
        f"This split leaks: {problem}. Its scores would be too high, so the test set was not opened. For a "
        f"sound score, {cure}. To open it as it is, pass --accept-leak."
    )


def history(split: SplitSection, documents: int) -> Iterator[Finding]:
    """What replacing or extending the split has cost."""
    if (overlap := split["overlap"]) and (total := sum(overlap.values())):
        yield Finding(
            "split_overlap",
            "high",
            "The new test part holds documents from an earlier split",
            f"Of its {counted(split['parts']['test']['documents'], 'document')}, {overlap['train']:,} were "
            f"in train before and {overlap['validation']:,} in validation, and {overlap['related']:,} more "
            f"share a group with such a document. Anything trained or chosen then has met these {total:,}, "
            "and the leak check cannot see that.",
            "Score only a model trained afresh on this split's parts, and expect even its score to be kind "
            "if earlier results guided your choices. Next time, add documents with --extend.",
            2,
        )
    if left_out := split["left_out"]:
        yield Finding(
            "left_out",
            graded(len(left_out) / (len(left_out) + documents), 0.05, 0.25),
            f"{counted(len(left_out), 'document')} {'is' if len(left_out) == 1 else 'are'} left out",
            "In any part, such a document would give away a held-out one or change the opened test set: "
            f"{listed((one['document'] for one in left_out), limit=3)}. No figure here counts their votes.",
            "Keep them out of your own training data too. left_out.csv lists them.",
            2,
        )
    if later := split["later_than_held_out"]:
        yield Finding(
            "out_of_order",
            "medium",
            "The parts are no longer in order of time",
            f"Since the split was made, train and validation have come to hold "
            f"{counted(later, 'document')} whose group has a vote from after the start of a later part. A "
            "model trained now knows some of the future that it is tested on.",
            "For a test of the future alone, split by time again: with --new-split before `final`, and in a "
            "new folder after it.",
            2,
        )
