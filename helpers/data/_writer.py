"""Writes synthetic English texts from the phrases in phrases/."""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_GAP = re.compile(r"(\{[^{}]*\}|<\w+>)")
_SENTENCE_START = re.compile(r"(?:^|(?<=[^.][.?!] ))[a-z]")


@cache
def phrases(name: str) -> dict[str, Any]:
    """Return the contents of one phrase file."""
    return tomllib.loads(files(__package__).joinpath(f"phrases/{name}.toml").read_text(encoding="utf-8"))


@cache
def _chunks(template: str) -> list[str | list[str]]:
    """Cut a template into plain strings, slots and lists of choices."""
    return [chunk[1:-1].split("|") if chunk[0] == "{" else chunk for chunk in _GAP.split(template) if chunk]


class Writer:
    """A seeded source of texts. It calls only `random()`, whose stream is the same in every Python."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random
        self._voices = phrases("voices")
        self._slots = {name: self._voices["slots"] | topic for name, topic in phrases("topics").items()}

    def write(self, topic: str, voice: str, kind: str, label: int) -> str:
        """Return a text in which `voice` remarks on an event, sarcastically if `label` is 1."""
        manner, slots = self._voices["voices"][voice], self._slots[topic]
        recipes = self._voices["recipes"][kind][str(label)]
        remark_type, outcome = self._weighted(recipes)
        personal = manner["register"] == "personal" and self._random() < 0.6
        event = self._pick(slots["personal" if personal else "public"][outcome])
        remark = self._pick(self._voices["remarks"][manner["register"]][remark_type])
        body = remark if "<event>" in remark else self._pick(manner["frames"]).replace("<remark>", remark)
        template = self._pick(manner["openings"]) + body + self._pick(manner["endings"])
        text = "".join(
            self._fill(event if chunk == "<event>" else chunk, slots)
            for chunk in re.split("(<event>)", template)
        )
        return _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)

    def repost(self, text: str) -> str:
        """Return a text as someone might pass it on: with something added, and perhaps a word changed."""
        edits = self._voices["reposts"]
        swaps = [swap for swap in edits["swaps"] if swap[0] in text]
        if swaps and self._random() < 0.5:
            old, new = self._pick(swaps)
            text = text.replace(old, new, 1)
        if self._random() < 0.35:
            return self._fill(self._pick(edits["before"]), {}) + text
        return text + self._fill(self._pick(edits["after"]), {})

    def _fill(self, template: str, slots: Mapping[str, Any]) -> str:
        filled = []
        for chunk in _chunks(template):
            if isinstance(chunk, list):
                filled.append(self._fill(self._pick(chunk), slots))
            elif chunk[0] == "<":
                filled.append(self._fill(self._pick(slots[chunk[1:-1]]), slots))
            else:
                filled.append(chunk)
        return "".join(filled)

    def _pick(self, options: Sequence[_Item]) -> _Item:
        return options[int(self._random() * len(options))]

    def _weighted(self, recipes: Sequence[tuple[str, str, int]]) -> tuple[str, str]:
        left = self._random() * sum(weight for *_, weight in recipes)
        for remark_type, outcome, weight in recipes[:-1]:
            if (left := left - weight) < 0:
                return remark_type, outcome
        return recipes[-1][0], recipes[-1][1]
