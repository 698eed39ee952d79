"""Showing a text in a notebook with its PII marked."""

from dataclasses import dataclass, replace
from html import escape

from numpy.typing import ArrayLike

from .ensemble import Ensemble
from .essays import Essay, Span, essay_from_text, essay_spans, one_class_per_token
from .tags import to_tags

# MathJax leaves a <pre> alone, so dollar signs stay text too.
_BLOCK = (
    '<pre style="white-space:pre-wrap;overflow-wrap:anywhere;font-family:inherit;line-height:1.8">{}</pre>'
)
_MARK = (
    '<mark style="background:#FBE3B0;color:#000;padding:0.1em 0.2em">{} '
    '<small style="font-size:0.8em;font-weight:bold">{}</small></mark>'
)


@dataclass(frozen=True, repr=False)
class Highlighted:
    """A `text` and its `spans`, each `(start, end, type)`. A notebook shows it as escaped HTML."""

    text: str
    spans: tuple[Span, ...]

    def _chunks(self) -> list[tuple[str, str]]:
        chunks, done = [], 0
        for start, end, name in self.spans:
            chunks += [(self.text[done:start], ""), (self.text[start:end], name)]
            done = end
        return [*chunks, (self.text[done:], "")]

    def __repr__(self) -> str:
        return "".join(f"[{text}|{name}]" if name else text for text, name in self._chunks())

    def _repr_html_(self) -> str:
        chunks = [(escape(text), escape(name)) for text, name in self._chunks()]
        return _BLOCK.format("".join(_MARK.format(text, name) if name else text for text, name in chunks))


def show_essay(essay: Essay, classes: ArrayLike | None = None) -> Highlighted:
    """Mark an essay with predicted `classes`, or by default with its true ones."""
    numbers = one_class_per_token([essay], essay.classes if classes is None else classes)
    spans = essay_spans(replace(essay, labels=tuple(to_tags(numbers))))
    return Highlighted(essay.full_text, tuple(spans))


def highlight_pii(text: str, model: Ensemble) -> Highlighted:
    """Mark what `model` takes for PII in any text. It will miss some: this is not a redaction tool."""
    essay = essay_from_text(text)
    return show_essay(essay, model.predict([essay]))
