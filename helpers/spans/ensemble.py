"""A weighted mean of taggers, with the weights and the threshold chosen on held-out predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, product

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Floats, Ints
from .essays import Essay, one_class_per_token
from .rules import RULES, Rule, post_process
from .scoring import match_counts, micro_f5
from .taggers import Tagger
from .tags import CLASSES

THRESHOLDS = (0.9, 0.7, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02)
_WEIGHT_STEPS = 5


def decide(probabilities: ArrayLike, threshold: float) -> Ints:
    """Give a token its likeliest type if its probability of being any PII is at least `threshold`, else O."""
    p = np.asarray(probabilities, dtype=np.float64)
    if p.ndim != 2 or p.shape[1] != len(CLASSES) or not np.isfinite(p).all():
        raise ValueError(f"probabilities must be finite, with 8 columns. The shape given is {p.shape}.")
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold is {threshold}. Use a number above 0 and at most 1.")
    # The margin decides a tie, such as 3 trees of 30 at a threshold of 0.1, whatever the rounding.
    flagged = 1 - p[:, 0] >= threshold * (1 - 1e-9)
    classes = np.zeros(len(p), dtype=np.int64)
    classes[flagged] = p[flagged, 1:].round(9).argmax(axis=1) + 1
    return classes


def blend(probabilities: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """The weighted mean of the models' probabilities. Both arguments are keyed by the models' names."""
    if probabilities.keys() != weights.keys():
        raise ValueError(f"The models are {list(probabilities)}, but the weights are for {list(weights)}.")
    if not sum(weights.values()) > 0 or min(weights.values()) < 0:
        raise ValueError(f"The weights are {dict(weights)}. None may be negative, and one must be above 0.")
    total = sum(weights.values())
    return np.asarray(sum(weight / total * probabilities[name] for name, weight in weights.items()))


@dataclass(frozen=True)
class Choice:
    """The best `weights` and `threshold`. Their `f5` is optimistic, since they were chosen to raise it."""

    weights: dict[str, float]
    threshold: float
    f5: float


def choose_blend(
    essays: Sequence[Essay], probabilities: Mapping[str, Floats], rules: Sequence[Rule] = ()
) -> Choice:
    """Try all weights in steps of 0.2 with each of `THRESHOLDS`, and keep the first with the highest F5.

    Args:
        probabilities: By model, predictions for these essays from a model that was not trained on them.
        rules: The post-processing to apply before each candidate is scored.
    """
    if not probabilities or not any(essay.classes.any() for essay in essays):
        raise ValueError("Choosing a blend needs at least one model, and essays that hold some PII.")
    choices, f5 = [], _scorer(essays, rules)
    for steps in product(range(_WEIGHT_STEPS + 1), repeat=len(probabilities)):
        if sum(steps) == _WEIGHT_STEPS:
            weights = {name: step / _WEIGHT_STEPS for name, step in zip(probabilities, steps, strict=True)}
            mean = blend(probabilities, weights)
            choices += [Choice(weights, threshold, f5(decide(mean, threshold))) for threshold in THRESHOLDS]
    return max(choices, key=lambda choice: round(choice.f5, 12))


def _scorer(essays: Sequence[Essay], rules: Sequence[Rule]) -> Callable[[Ints], float]:
    """F5 after the rules. Most essays get the same classes as in the last call, and keep their counts."""
    owner = np.repeat(np.arange(len(essays)), [len(essay.tokens) for essay in essays])
    last, counts = np.full(len(owner), -1), np.zeros((len(essays), 3), dtype=np.int64)

    def f5(classes: Ints) -> float:
        changed = np.bincount(owner[one_class_per_token(essays, classes) != last], minlength=len(essays)) > 0
        if these := list(compress(essays, changed.tolist())):
            counts[changed] = match_counts(these, post_process(these, classes[changed[owner]], rules))
        last[:] = classes
        return micro_f5(counts)

    return f5


@dataclass(frozen=True)
class Ensemble:
    """Everything between an essay and its classes: trained taggers by name, weights, threshold and rules."""

    taggers: Mapping[str, Tagger] = field(repr=False)
    weights: Mapping[str, float]
    threshold: float
    rules: Sequence[Rule] = field(default=RULES, repr=False)

    def predict(self, essays: Sequence[Essay]) -> Ints:
        """A class for each token of the essays, laid end to end."""
        probabilities = {name: tagger.predict_proba(essays) for name, tagger in self.taggers.items()}
        return post_process(essays, decide(blend(probabilities, self.weights), self.threshold), self.rules)
