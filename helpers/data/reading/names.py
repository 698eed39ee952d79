"""Column names: how they are compared, and which need no option."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .schema import Schema

# For each role the surest names come first; a later tier counts only when no earlier one is present.
_USUAL = {
    "document": (
        "document documentid doc docid item itemid textid exampleid sampleid instanceid",
        "taskid unitid sentenceid tweetid postid commentid messageid reviewid utteranceid",
        "id uid sn",
    ),
    "annotator": (
        "annotator annotatorid rater raterid worker workerid coder coderid judge judgeid "
        "labeler labelerid labeller labellerid annotatedby",
        "annotatorname ratername workername codername",
        "user userid username reviewer",
    ),
    "label": (
        "label labels vote annotation answer rating judgement judgment choice",
        "class category sentiment response score",
    ),
    "text": (
        "text",
        "sentence statement tweet utterance content message post review body headline "
        "fulltext tweettext commenttext posttext reviewtext documenttext",
        "comment",
    ),
}
_TIERS = {role: [frozenset(tier.split()) for tier in tiers] for role, tiers in _USUAL.items()}
_KNOWN = frozenset(name for tiers in _TIERS.values() for tier in tiers for name in tier)
_DECIDED = "gold|majority|final|consensus|adjudicated"
_GOLD = re.compile(rf"({_DECIDED}|true|hard|soft)(label|vote|standard)?|target|labels?|(ground)?truth")
_REMARK = re.compile(
    r".*(note|comment|remark|reason|rationale|explanation|justification|feedback|source|url)s?"
)
_NUMBERED = re.compile(
    r"(a|r|ann|annotator|annotation|rater|rating|coder|worker|judge|labell?er|label|vote)\d+(?:label|vote)?"
    r"|(annotator|rater|coder|worker|judge|labell?er)[a-z]"
)


def fold(name: str) -> str:
    """A name without its letter case, stray spaces or invisible marks."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", re.sub("[\u200b\u200e\u200f\ufeff]", "", name))
    return " ".join(name.casefold().split())


def bare(name: str) -> str:
    """A folded name without the prefix that a tool gave it: "Input.Source" is "source"."""
    return re.sub(r"^(input|answer|data|meta|metadata)\.(?=.)", "", fold(name))


@lru_cache(maxsize=20_000)
def key(name: str) -> str:
    """A name's letters and digits: "Worker ID" and "worker_id" are both "workerid"."""
    return re.sub(r"[\W_]", "", bare(name))


def words(name: str) -> list[str]:
    """The words of a name, in lower case."""
    return re.findall(r"[^\W_]+", bare(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def usual(role: str, columns: Iterable[str]) -> list[str]:
    """The columns with the surest name for a role."""
    names = list(columns)
    return next(filter(None, ([name for name in names if key(name) in tier] for tier in _TIERS[role])), [])


def is_vague(role: str, name: str) -> bool:
    """Whether a name is among the least sure for a role, as "id" is for a document."""
    return key(name) in _TIERS[role][-1]


@lru_cache(maxsize=20_000)
def family(name: str) -> str | None:
    """What numbered annotator columns share: "rater" for "Rater 2", None for other names."""
    match = _NUMBERED.fullmatch(key(name))
    return (match[1] or match[2]) if match and key(name)[-2:] not in ("rs", "es") else None


def is_gold(name: str) -> bool:
    """Whether a name is that of a label which sums the votes up, such as "majority"."""
    return bool(_GOLD.fullmatch(key(name)))


def hints_at_gold(name: str) -> bool:
    """Whether a word of a name says that someone settled the matter, as in "Final decision"."""
    return any(re.fullmatch(_DECIDED, word) for word in words(name))


def is_remark(name: str) -> bool:
    """Whether a column is where people write freely, or says where a text is from."""
    return bool(_REMARK.fullmatch(key(name).rstrip("0123456789")))


def header_score(cells: Iterable[str], schema: Schema) -> int:
    """How many of a row's cells read as column names. In a very wide row, only the ends are looked at."""
    row, given = list(cells), set(map(key, (*schema.named, *schema.columns)))
    keys = {key(cell) for cell in row[:100] + row[-100:] if len(cell) < 200} - {""}
    return sum(name in _KNOWN or name in given or family(name) is not None for name in keys)


def plain_id(value: str) -> str:
    """An id in Unicode's composed form, and a whole number without the ".0" that pandas adds."""
    if value.endswith(".0") and re.fullmatch(r"-?(0|[1-9]\d*)\.0", value):
        return value[:-2]
    return unicodedata.normalize("NFC", value)
