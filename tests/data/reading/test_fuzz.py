"""Damaged files give a table or a message of the reader's own, and never a crash."""

import json
import random
import traceback
from pathlib import Path

import pytest

from helpers.data.reading import read_votes
from helpers.data.reading.texts import TextFile

HERE = Path(__file__).parent
SAMPLES = sorted(path for path in HERE.glob("*/**/*") if path.suffix in (".csv", ".tsv", ".json", ".jsonl"))
MARKS = [*",;\t|\"\n\r []{}:#\0'\\.é\ufeff", "", "-99", "null", "[1, 0]", "{'a': 1}", "Total", "id", "1e99"]
VALUES = [None, "", "yes", 7, 1.5, True, [], {}, [None], [[1], 2], ["a", "a"], {"a": {}}, [{}], "\ud83d"]
OPTIONS = [{}, {}, {"classes": "all"}, {"positive": "yes"}, {"raters_in_rows": True}, {"no_quoting": True}]
OPTIONS += [{"votes": "text"}, {"unticked": "negative"}, {"columns": "id,text,label"}, {"time": "text"}]


def mistyped(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(min(len(text), rng.choice([80, 2000])) + 1)
        text = text[:start] + rng.choice(MARKS) + text[start + rng.choice([0, 1, 9, 9999]) :]
    return text


def restructured(value, rng):
    if rng.random() < 0.03:
        return rng.choice(VALUES)
    if isinstance(value, dict):
        return {key: restructured(item, rng) for key, item in list(value.items())[:12] if rng.random() > 0.03}
    return [restructured(item, rng) for item in value[:6]] if isinstance(value, list) else value


def damaged(path, rng):
    text = path.read_text(encoding="utf-8")
    if not path.suffix.startswith(".json") or rng.random() < 0.2:
        return mistyped(text[:2000], rng)
    values = [text] if path.suffix == ".json" else text.splitlines()[:6]
    return "\n".join(json.dumps(restructured(json.loads(value), rng)) for value in values)


def fuzz(folder, seed):
    """Read a damaged sample as votes and as texts. Return how many of the two gave a table."""
    rng, tables = random.Random(seed), 0
    sample = rng.choice(SAMPLES)
    (path := folder / f"damaged{sample.suffix}").write_text(damaged(sample, rng), encoding="utf-8")
    for read in (lambda: read_votes(path, **rng.choice(OPTIONS)), lambda: list(TextFile(path))):
        try:
            tables += len(read()) > 0
        except ValueError as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if not (last.line.startswith("raise") and "reading" in Path(last.filename).parts):
                raise
    return tables


@pytest.mark.parametrize("start", [0, 100])
def test_no_damage_crashes_the_reader(tmp_path, start):
    assert 20 < sum(fuzz(tmp_path, seed) for seed in range(start, start + 100)) < 180
