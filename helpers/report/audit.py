"""What to check before modelling: how few the votes are, which texts recur, and what metadata gives away."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from .._common.arrays import Floats, Ints
from ..data.votes import Votes, encode_votes
from ..evaluation.metrics import auroc
from ..labels.targets import count_ties, document_table
from ..leakage.groups import text_families
from ..leakage.text import normalise_text
from .sections.support import FEW_DOCUMENTS

FEW_VOTES = 20
"""An annotator with fewer votes than this cannot be judged."""

_NOT_METADATA = ("text", "group", "count", "hard", "disagreement")
_MAX_NUMBERS = 12
_BANDS = 4
_FOLDS = 5
_MAX_OF_A_GROUP = 20
_WEAKEST_SHORTCUT = 0.6
_MAX_TARGETS = 12


@dataclass(frozen=True)
class Coverage:
    """How the votes are spread.

    Attributes:
        documents_by_votes: For each number of votes n, how many documents have it.
        single_vote: Documents with one vote, on which nobody can disagree.
        ties: Documents whose hard target the tie rule decides.
        occasional_annotators: Annotators with fewer than `FEW_VOTES` votes. None if no voter is named.
        occasional_votes: The votes that they cast between them, or None likewise.
    """

    documents_by_votes: dict[int, int]
    single_vote: int
    ties: int
    occasional_annotators: int | None
    occasional_votes: int | None


@dataclass(frozen=True)
class Duplicates:
    """How often texts recur. Blank texts are nobody's copy.

    Attributes:
        exact_copies: Documents that repeat an earlier text, apart from case and spacing.
        near_copies: Further documents that are near-duplicates of an earlier one.
        families: Families of near-duplicates, counting a text with no copy as a family of one.
        largest_family: Documents in the largest.
        conflicting: Texts whose exact copies have different majority labels.
        second_looks: Cases of one annotator voting on several exact copies of a text, or None if unknown.
        changed_votes: Those in which the votes differ, or None likewise.
    """

    exact_copies: int
    near_copies: int
    families: int
    largest_family: int
    conflicting: int
    second_looks: int | None
    changed_votes: int | None


@dataclass(frozen=True)
class Shortcut:
    """How well one column predicts the majority label without the text being read.

    With more than two classes, "positive" below stands for the `target` that the column predicts best.

    Attributes:
        column: Its name.
        auroc: Of each value's positive rate, learned on four folds of whole groups and scored on the fifth.
            At most 20 documents of a group count.
        found: Whether that is at least 0.6, and three standard errors above chance (more, the more
            columns and targets are tried).
        rule: The best rule that names one value, such as "positive unless source is news", if there is one.
        rule_f1: Its F1 on the documents that it was chosen on.
        always_positive_f1: The F1 of calling every document positive, which a rule has to beat.
        values: `documents` and `positive` ones for each value with `FEW_DOCUMENTS` or more, commonest first.
        target: "positive", or a class such as "joy", or on a scale a cut such as "4 or higher".
        share: The share of all documents that are positive.
    """

    column: str
    auroc: float
    found: bool
    rule: str | None
    rule_f1: float
    always_positive_f1: float
    values: pd.DataFrame
    target: str = "positive"
    share: float = float("nan")


def audit_coverage(votes: Votes) -> Coverage:
    """Count the votes on each document and by each annotator."""
    encoded = encode_votes(votes)
    n = encoded.counts.sum(axis=1)
    cast = np.bincount(encoded.annotator_codes)
    sizes, documents = np.unique(n, return_counts=True)
    return Coverage(
        documents_by_votes=dict(zip(sizes.tolist(), documents.tolist(), strict=True)),
        single_vote=int(np.sum(n == 1)),
        ties=count_ties(encoded),
        occasional_annotators=None if encoded.anonymous else int(np.sum(cast < FEW_VOTES)),
        occasional_votes=None if encoded.anonymous else int(cast[cast < FEW_VOTES].sum()),
    )


def audit_duplicates(
    votes: pd.DataFrame, *, families: pd.Series | None = None, documents: pd.DataFrame | None = None
) -> Duplicates:
    """Count repeated texts, and how steadily they were labelled.

    `families` is a near-duplicate group id by document, and `documents` the votes' `document_table`.
    Pass them if you have them, to save making them again.
    """
    if "text" not in votes:
        raise ValueError("The vote table has no 'text' column, so there are no texts to compare. Add one.")
    documents = document_table(votes) if documents is None else documents
    family = text_families(documents) if families is None else families.loc[documents.index]
    sizes = pd.Series(family).value_counts()
    texts = documents["text"].fillna("").map(normalise_text)
    same = pd.Series(pd.factorize(texts)[0], index=documents.index)[texts != ""]
    copied = same[same.duplicated(keep=False)]
    exact = int(copied.duplicated().sum())
    second_looks = changed_votes = None
    if "annotator" in votes:
        looks = votes["label"].groupby([votes["document"].map(copied), votes["annotator"]], observed=True)
        second_looks, changed_votes = int((looks.size() > 1).sum()), int((looks.nunique() > 1).sum())
    return Duplicates(
        exact_copies=exact,
        near_copies=len(documents) - len(sizes) - exact,
        families=len(sizes),
        largest_family=int(sizes.max()),
        conflicting=int((documents["hard"].groupby(copied).nunique() > 1).sum()),
        second_looks=second_looks,
        changed_votes=changed_votes,
    )


def audit_shortcuts(
    votes: pd.DataFrame, *, groups: pd.Series | None = None, documents: pd.DataFrame | None = None
) -> list[Shortcut]:
    """Try each column of `document_traits` as a predictor of the majority label, strongest first.

    `groups` is a group id by document, such as a split's. Without it, each document stands alone, and a
    column that only tells copies of a text apart from the rest can look like a shortcut.
    With one class there is nothing to predict, and the list is empty. `documents` is the votes'
    `document_table`, if you have it.
    """
    documents = document_table(votes) if documents is None else documents
    codes = np.arange(len(documents)) if groups is None else pd.factorize(groups.loc[documents.index])[0]
    folds = (np.random.default_rng(0).permutation(codes.max() + 1) % _FOLDS)[codes]
    # One huge group, such as a flood of copies, must not decide the matter. Its further documents sit out.
    shuffled = pd.Series(codes).sample(frac=1, random_state=0)
    counted = (shuffled.groupby(shuffled).cumcount() < _MAX_OF_A_GROUP).sort_index().to_numpy()
    targets = {name: y for name, y in _targets(documents["hard"]).items() if np.ptp(y[counted])}
    traits = document_traits(documents)
    if not targets or traits.columns.empty:
        return []
    folds[~counted] = -1
    # The standard error of an AUROC under chance, as if the documents of a group were one.
    independent = counted.sum() ** 2 / np.sum(np.bincount(codes[counted]) ** 2)
    errors = max(3, stats.norm.isf(0.05 / len(targets) / len(traits.columns)))
    bars = {
        name: max(_WEAKEST_SHORTCUT, 0.5 + errors / np.sqrt(12 * independent * y[counted].var()))
        for name, y in targets.items()
    }
    shortcuts = [_shortcut(str(name), values, targets, folds, bars) for name, values in traits.items()]
    return sorted(shortcuts, key=lambda shortcut: -shortcut.auroc)


def document_traits(documents: pd.DataFrame) -> pd.DataFrame:
    """Return the metadata of a `document_table` as strings, with "text length" in characters.

    Numbers and times with many values are cut into quarters, Q1 to Q4. A column with one value is left out.
    """
    by_class = isinstance(documents.dtypes.get("hard"), pd.CategoricalDtype)
    computed = _NOT_METADATA if by_class else (*_NOT_METADATA, "positive", "soft")
    columns = {name: values for name, values in documents.items() if name not in computed}
    if "text" in documents:
        columns.setdefault("text length", documents["text"].fillna("").str.len())
    traits = pd.DataFrame({name: _banded(values) for name, values in columns.items()}, index=documents.index)
    return traits.loc[:, traits.nunique() > 1]


def _banded(values: pd.Series) -> pd.Series:
    names = values.astype(str).where(values.notna(), "").replace("", "(blank)")
    if names.nunique() <= _MAX_NUMBERS:
        return names
    if pd.api.types.is_datetime64_any_dtype(values):
        ordered, form = values, "%Y-%m-%d"
    elif pd.to_numeric(names[names != "(blank)"].head(100), errors="coerce").hasnans:
        return names  # Failing to read every value as a number is slow.
    else:
        ordered, form = pd.to_numeric(names.where(names != "(blank)"), errors="coerce"), ".10g"
    if (ordered.isna() != (names == "(blank)")).any():
        return names
    bands = np.ceil(ordered.rank(method="min", pct=True) * _BANDS)
    ends = ordered.groupby(bands).agg(["min", "max"])
    spans = {band: f"Q{band:.0f} ({low:{form}} to {high:{form}})" for band, low, high in ends.itertuples()}
    return bands.map(spans).fillna("(blank)")


def _targets(hard: pd.Series) -> dict[str, Ints]:
    """The yes-or-no questions to try: each common class against the rest, or a scale's most even cuts."""
    if not isinstance(hard.dtype, pd.CategoricalDtype):
        return {"positive": hard.to_numpy()}
    codes, questions = hard.cat.codes.to_numpy(), {}
    for code in np.unique(codes):
        name = str(hard.cat.categories[code])
        if hard.cat.ordered and code < codes.max():
            questions[f"{name} or higher"] = codes >= code
        else:
            questions[name] = codes == code
    rarer = {name: min(y.sum(), len(y) - y.sum()) for name, y in questions.items()}
    evenest = sorted(rarer, key=lambda name: -rarer[name])[:_MAX_TARGETS]
    return {name: questions[name].astype(np.int64) for name in evenest if rarer[name] >= FEW_DOCUMENTS}


def _shortcut(
    column: str, values: pd.Series, targets: dict[str, Ints], folds: Ints, bars: dict[str, float]
) -> Shortcut:
    used = folds >= 0
    codes = pd.factorize(values)[0][used]
    scores = {
        name: auroc(y[used], _held_out_rates(codes, y[used], folds[used])) for name, y in targets.items()
    }
    target = max(scores, key=lambda name: (scores[name] >= bars[name], scores[name]))
    labels, score = targets[target], scores[target]
    table = pd.Series(labels).groupby(values.to_numpy()).agg(documents="size", positive="sum")
    table = table[table["documents"] >= FEW_DOCUMENTS].sort_values(
        "documents", ascending=False, kind="stable"
    )
    total, positives = len(labels), int(labels.sum())
    hits, size = table["positive"], table["documents"]
    rules = pd.concat(
        {"if": 2 * hits / (size + positives), "unless": 2 * (positives - hits) / (total - size + positives)}
    )
    rule = (
        None
        if rules.empty
        else "{target} {} {column} is {}".format(*rules.idxmax(), column=column, target=target)
    )
    always, found = 2 * positives / (total + positives), bool(score >= bars[target])
    return Shortcut(column, score, found, rule, float(rules.max()), always, table, target, positives / total)


def _held_out_rates(codes: Ints, labels: Ints, folds: Ints) -> Floats:
    """How far each document's value lies above the overall positive rate, in the other folds."""
    scores, size = np.zeros(len(labels)), codes.max() + 1
    for fold in range(_FOLDS):
        seen = folds != fold
        if seen.any():
            excess = np.bincount(codes[seen], labels[seen] - labels[seen].mean(), size)
            scores[~seen] = (excess / (np.bincount(codes[seen], minlength=size) + 1))[codes[~seen]]
    return scores
