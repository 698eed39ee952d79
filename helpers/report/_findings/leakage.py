"""Findings about what could flatter a score: the split, copies and shortcuts."""

from collections.abc import Iterator

from ...data.terminal import shell_quote
from ...data.wording import counted, listed
from .._finding import Finding, Report, graded
from .._related import name_in_file
from .._verdicts import with_and_without

_WORTH_QUOTING = 0.05  # In F1. The best of many rules gains a little by luck alone.


def leaks(split: Report) -> Iterator[Finding]:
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
    if not (found := report["split"].get("related")):
        return
    best, parts = found[0], report["split"]["parts"]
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
    parts = report["split"].get("parts")
    if not parts or not parts["test"]["repeated"] + parts["validation"]["repeated"]:
        return
    test, comparison = parts["test"], report["baselines"].get("comparison")
    scores = comparison and comparison["repeated_texts"] and with_and_without(comparison)
    share = max(parts[name]["repeated"] / parts[name]["documents"] for name in ("validation", "test"))
    yield Finding(
        "repeated_texts",
        graded(share, 0.02, 0.1),
        "Held-out documents repeat training texts",
        f"{test['repeated']:,} of {counted(test['documents'], 'test document')} and "
        f"{parts['validation']['repeated']:,} of {parts['validation']['documents']:,} in validation have the "
        "same text as a training document, or nearly."
        + " The split lets short stock phrases recur across groups." * bool(report["split"]["stock_phrases"])
        + (f" On validation, the baseline's {scores}." if scores else ""),
        "Quote the score without them, as this report does. It says how a model does on text that it has "
        "never met.",
        2,
    )


def uneven(report: Report) -> Iterator[Finding]:
    if not (found := report["split"].get("uneven")):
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
        + " In a split by time, that change is what a model will meet." * report["split"]["by_time"],
        2,
    )


def shortcut(report: Report) -> Iterator[Finding]:
    if not (found := [one for one in report["shortcuts"] if one["found"]]):
        return
    best = found[0]
    target = "" if len(report["classes"]) == 2 else f" for “{best['target']}”"
    evidence = (
        f"Knowing only “{best['column']}” gives an AUROC of {best['auroc']:.2f}{target}, where chance is 0.5."
    )
    if best["rule"] and best["rule_f1"] >= best["always_positive_f1"] + _WORTH_QUOTING:
        evidence += (
            f" The rule “{best['rule']}” scores F1 {best['rule_f1']:.3f}, against "
            f"{best['always_positive_f1']:.3f} for calling everything {best['target']}."
        )
    if found[1:]:
        evidence += f" Other shortcuts: {listed((one['column'] for one in found[1:]), quote=False)}."
    yield Finding(
        "shortcut",
        graded(best["auroc"], 0.65, 0.75),
        f"“{best['column']}” predicts the label without the text being read",
        evidence,
        "A model can score well by recognising this and not the task. Judge it within each value, as the "
        "slices do, and collect examples that break the pattern.",
        1,
    )


def duplicates(report: Report) -> Iterator[Finding]:
    copies = report["duplicates"]
    if "absent" in copies or not (total := copies["exact_copies"] + copies["near_copies"]):
        return
    evidence = (
        f"{copies['exact_copies']:,} exact and {copies['near_copies']:,} near, "
        f"{total / report['documents']:.1%} of all documents."
    )
    if copies["second_looks"]:
        evidence += (
            f" Annotators who met a text again changed their vote in {copies['changed_votes']:,} of "
            f"{counted(copies['second_looks'], 'case')}."
        )
    yield Finding(
        "duplicates",
        graded(total / report["documents"], 0.02, 0.1),
        f"{total:,} documents are copies of others" if total > 1 else "One document is a copy of another",
        evidence,
        "A random split would test a model on texts that it trained on. Split by group"
        + ("." if "absent" in report["split"] else ", or use the split saved with this report."),
        2,
    )
