"""A small network that branches into a head per annotator, with its loss and gradient by hand.

The layers are an encoder, a hidden layer that can be left out, and an output. The four architectures differ
only in where the network branches, and from there on each head has its own copy of every layer.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import expit

from .._common.arrays import Features, Floats, Ints
from .bce import losses

Architecture: TypeAlias = Literal["baseline", "ensemble", "multi-label", "multi-task"]

ARCHITECTURES: tuple[Architecture, ...] = ("baseline", "ensemble", "multi-label", "multi-task")

_SHARED_LAYERS = {"ensemble": 0, "multi-task": 1, "multi-label": 2, "baseline": 2}
_Layer: TypeAlias = tuple[Floats, Floats]


class _Batch(NamedTuple):
    """The votes of one head, with arrays of shape (V,), or of H heads, with arrays of shape (H, V)."""

    heads: int | Ints
    documents: Ints
    targets: Floats
    shares: Floats


@dataclass(frozen=True)
class Examples:
    """What a network learns from. A missing vote has no entry, which is all the masking that is needed.

    Attributes:
        features: Shape (N, D), a row per document, dense or CSR.
        documents: Shape (V,), each vote's row of `features`. A row may recur, even for one head.
        heads: Shape (V,), the head that predicts each vote, numbered from 0.
        targets: Shape (V,), each in [0, 1].
        weights: Shape (V,), what each vote's loss is multiplied by.
    """

    features: Features
    documents: Ints
    heads: Ints
    targets: Floats
    weights: Floats

    @cached_property
    def _by_head(self) -> list[_Batch]:
        owned = np.split(np.argsort(self.heads, kind="stable"), np.bincount(self.heads).cumsum()[:-1])
        shares = self.weights / len(self.targets)
        return [
            _Batch(head, self.documents[votes], self.targets[votes], shares[votes])
            for head, votes in enumerate(owned)
        ]

    @cached_property
    def _stacked(self) -> list[_Batch]:
        """Heads with about as many votes share a matrix product. The votes that pad them have no weight."""
        counts = np.bincount(self.heads)
        bands, batches = np.floor(2 * np.log2(counts + 1)), []
        for band in np.unique(bands):
            heads = np.flatnonzero(bands == band)
            _, *columns = zip(*(self._by_head[head] for head in heads), strict=True)
            width = counts[heads].max()
            padded = (np.array([np.pad(row, (0, width - len(row))) for row in rows]) for rows in columns)
            batches.append(_Batch(heads, *padded))
        return batches

    @cached_property
    def _to_documents(self) -> sparse.csr_array:
        """Adds up rows that follow `_stacked`, document by document. It is far faster than `np.add.at`."""
        rows = np.concatenate([batch.documents.ravel() for batch in self._stacked])
        shape = self.features.shape[0], len(rows)
        return sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))), shape=shape)

    @cached_property
    def _own_features(self) -> dict[int | Ints, Features]:
        return {batch.heads: self.features[batch.documents] for batch in self._by_head}


def balanced_weights(heads: Ints, targets: Floats) -> Floats:
    """Return a weight per vote that gives both classes the same total within each head.

    A head keeps its total weight. One that has seen a single class has nothing to balance, and gets 1s.
    """
    rate = (np.bincount(heads, targets) / np.bincount(heads).clip(min=1))[heads]
    rate[(rate == 0) | (rate == 1)] = 0.5
    return np.asarray(targets / (2 * rate) + (1 - targets) / (2 * (1 - rate)))


@dataclass(frozen=True)
class BranchingNetwork:
    """The shape of a network. Its parameters θ are one flat array, which the caller holds.

    Attributes:
        architecture: One of `ARCHITECTURES`. The baseline is given a single head.
        features: The number of input columns, D.
        heads: The number of heads.
        hidden: The number of tanh units in the encoder, and in the hidden layer.
        hidden_layer: Whether there is a hidden layer. Without it a head is one dense layer on the encoder.
    """

    architecture: Architecture
    features: int
    heads: int
    hidden: int
    hidden_layer: bool = True

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture is {self.architecture!r}. Choose from {list(ARCHITECTURES)}.")

    @property
    def size(self) -> int:
        """The number of parameters."""
        return sum(math.prod(shape) for shape in self._shapes)

    def start(self, rng: np.random.Generator) -> Floats:
        """Return random parameters. All heads start alike, so they differ only by what they learn."""
        theta = np.zeros(self.size)
        for weights, _ in self._layers(theta):
            weights[:] = rng.normal(0, weights.shape[1] ** -0.5, weights.shape[1:])
        return theta

    def dropout_mask(self, documents: int, rate: float, rng: np.random.Generator) -> Floats:
        """Return factors (documents, hidden) that silence encoder units at `rate` and scale up the rest."""
        return np.asarray((rng.random((documents, self.hidden)) >= rate) / (1 - rate))

    def logits(self, theta: Floats, features: Features, mask: Floats | float = 1.0) -> Floats:
        """Return every head's logit for N documents, shape (N, heads). `mask` scales the encoder's units."""
        layers, shared = self._layers(theta), self._shared
        trunk, _ = _forward(layers, range(shared), 0, features, mask)
        own = range(shared, len(layers))
        return np.hstack([_forward(layers, own, head, trunk, mask)[0] for head in range(self.heads)])

    def loss_gradient(
        self, theta: Floats, examples: Examples, *, l2: float = 0.0, mask: Floats | None = None
    ) -> tuple[float, Floats]:
        """Return the weighted BCE per vote plus the penalty, and its gradient with respect to θ.

        The penalty is (l2/2)·‖W‖² for each layer, averaged over that layer's copies. Biases go free.

        Args:
            theta: Shape (size,).
            examples: The votes.
            l2: The strength λ of the penalty.
            mask: From `dropout_mask`, or None for no dropout.
        """
        gradient = np.zeros(self.size)
        layers, slopes = self._layers(theta), self._layers(gradient)
        shared = self._shared
        trunk, trunk_trace = _forward(
            layers, range(shared), 0, examples.features, 1.0 if mask is None else mask
        )
        loss, errors = 0.0, []
        for heads, rows, y, shares in examples._stacked if shared else examples._by_head:
            inputs = trunk.take(rows, axis=0) if shared else examples._own_features[heads]
            own_mask = 1.0 if mask is None or shared else mask[rows]
            output, trace = _forward(layers, range(shared, len(layers)), heads, inputs, own_mask)
            z = output[..., 0]
            loss += np.vdot(shares, losses(z, y))
            error = _backward(layers, slopes, heads, trace, (shares * (expit(z) - y))[..., None])
            errors.append(error.reshape(-1, self.hidden))
        if shared:
            _backward(layers, slopes, 0, trunk_trace, examples._to_documents @ np.vstack(errors))
        for (weights, _), (slope, _) in zip(layers, slopes, strict=True):
            loss += l2 / 2 * np.vdot(weights, weights) / len(weights)
            slope += l2 / len(weights) * weights
        return float(loss), gradient

    def train(
        self, examples: Examples, *, steps: int, learning_rate: float, l2: float, dropout: float, seed: int
    ) -> Floats:
        """Return θ after `steps` steps of Adam on all the votes, with a rate that falls steadily to 0."""
        rng = np.random.default_rng(seed)
        theta = self.start(rng)
        mean, square = np.zeros(self.size), np.zeros(self.size)
        for step in range(1, steps + 1):
            mask = self.dropout_mask(examples.features.shape[0], dropout, rng)
            _, gradient = self.loss_gradient(theta, examples, l2=l2, mask=mask)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            rate = learning_rate * (1 - (step - 1) / steps) * math.sqrt(1 - 0.999**step) / (1 - 0.9**step)
            theta -= rate * mean / (np.sqrt(square) + 1e-8)
        return theta

    @property
    def _shared(self) -> int:
        """The number of layers below the branching. The output is never among them."""
        return min(_SHARED_LAYERS[self.architecture], 2 if self.hidden_layer else 1)

    @property
    def _shapes(self) -> list[tuple[int, int, int]]:
        """For each layer: copies, inputs (and one more row, for the biases) and outputs."""
        widths = pairwise([self.features, *[self.hidden] * (2 if self.hidden_layer else 1), 1])
        return [(1 if depth < self._shared else self.heads, i + 1, o) for depth, (i, o) in enumerate(widths)]

    def _layers(self, theta: Floats) -> list[_Layer]:
        """Views into θ: each layer's weights (copies, inputs, outputs) and biases (copies, outputs)."""
        if np.shape(theta) != (self.size,):
            raise ValueError(f"theta has shape {np.shape(theta)}, but this network needs ({self.size},).")
        chunks = np.split(theta, np.cumsum([math.prod(shape) for shape in self._shapes])[:-1])
        blocks = [chunk.reshape(shape) for chunk, shape in zip(chunks, self._shapes, strict=True)]
        return [(block[:, :-1], block[:, -1]) for block in blocks]


# For each layer passed: its depth, its input, its activation, and the dropout that was applied to that.
_Trace: TypeAlias = list[tuple[int, Features, Floats, Floats | float]]


def _forward(
    layers: list[_Layer], depths: range, copy: int | Ints, signal: Features, mask: Floats | float
) -> tuple[Features, _Trace]:
    """Pass a signal (N, inputs) through one copy of the layers, or (H, N, inputs) through H copies."""
    trace: _Trace = []
    for depth in depths:
        weights, biases = layers[depth]
        activation = signal @ weights[copy]
        activation += biases[copy][..., None, :]
        if depth < len(layers) - 1:
            np.tanh(activation, out=activation)
        trace.append((depth, signal, activation, mask))
        signal = activation if depth else activation * mask
    return signal, trace


def _backward(
    layers: list[_Layer], slopes: list[_Layer], copy: int | Ints, trace: _Trace, error: Floats
) -> Floats:
    """Fill in `slopes` for the traced layers, and return the error that reaches the layer before them."""
    for depth, signal, activation, mask in reversed(trace):
        if depth < len(layers) - 1:
            error *= 1 - activation**2
        if not depth:
            error *= mask
        weight_slope, bias_slope = slopes[depth]
        weight_slope[copy] = (signal.mT if depth else signal.T) @ error
        bias_slope[copy] = np.ones(error.shape[-2]) @ error  # Several times as fast as a sum down the rows.
        if depth:  # The features are fixed, so nothing is passed back to them.
            error = error @ layers[depth][0][copy].mT
    return error
