"""A seeded fine-tuning loop: batches of similar length, AdamW, and a rate that warms up and decays."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from tqdm import tqdm

from ..._common.arrays import Ints, as_count, as_finite

_WARM_UP = 0.1  # The share of all steps over which the learning rates rise.
_MAX_GRADIENT_NORM = 1.0
_LENGTH_JITTER = 0.2  # Lengths are blurred by this share, so that batches differ from epoch to epoch.


@dataclass(frozen=True, kw_only=True)
class Training:
    """How to fine-tune.

    Attributes:
        epochs: Passes over the training examples.
        batch_size: Examples in each step.
        encoder_rate: The peak learning rate of the pretrained weights.
        head_rate: The peak learning rate of every other weight.
        seed: Fixes the batches, the dropout and the new weights.
        progress: Whether to draw a progress bar on standard error.
    """

    epochs: int = 3
    batch_size: int = 32
    encoder_rate: float = 1e-4
    head_rate: float = 3e-3
    seed: int = 0
    progress: bool = True

    def __post_init__(self) -> None:
        for name, least in [("epochs", 1), ("batch_size", 1), ("seed", 0)]:
            as_count(getattr(self, name), name, least=least)
        for name in ("encoder_rate", "head_rate"):
            if as_finite(value := getattr(self, name), name, ndim=0) <= 0:
                raise ValueError(f"{name} is {value!r}, but it must be above 0.")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch inside a `with` block, and put the caller's random state back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


def length_batches(lengths: ArrayLike, batch_size: int, rng: np.random.Generator | None = None) -> list[Ints]:
    """Return the positions 0 to N − 1 in batches of similar length, so that little padding is needed.

    With `rng`, the lengths are blurred a little and the batches come in random order, as training needs.
    """
    sizes = np.asarray(lengths, dtype=np.float64)
    if rng is not None:
        sizes = sizes * rng.uniform(1 - _LENGTH_JITTER, 1 + _LENGTH_JITTER, len(sizes))
    order = np.argsort(sizes, kind="stable")
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    return batches if rng is None else [batches[i] for i in rng.permutation(len(batches))]


def train_network(
    network: torch.nn.Module,
    encoder: torch.nn.Module,
    batch_loss: Callable[[Ints], torch.Tensor],
    lengths: ArrayLike,
    training: Training,
    *,
    after_epoch: Callable[[], None] | None = None,
) -> list[float]:
    """Train `network` in place, leave its dropout off, and return the mean loss of each epoch.

    Args:
        network: The whole model, already on its device. Build it inside `seeded`.
        encoder: The part that learns at `training.encoder_rate`. Frozen weights are left alone.
        batch_loss: Given the positions of some examples, returns their mean loss.
        lengths: Shape (N,), the number of tokens in each example.
        training: The settings.
        after_epoch: Called after each epoch with dropout off, to score a validation part.
    """
    sizes = as_finite(lengths, "lengths")
    steps = training.epochs * math.ceil(len(sizes) / training.batch_size)
    optimiser = _optimiser(network, encoder, training)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _share_of_peak(step, steps))
    rng, losses = np.random.default_rng(training.seed), []
    with seeded(training.seed), tqdm(total=steps, unit="batch", disable=not training.progress) as bar:
        for epoch in range(1, training.epochs + 1):
            bar.set_description(f"epoch {epoch} of {training.epochs}")
            network.train()
            total = 0.0
            for rows in length_batches(sizes, training.batch_size, rng):
                total += len(rows) * _step(network, optimiser, batch_loss(rows))
                schedule.step()
                bar.update()
            losses.append(total / len(sizes))
            bar.set_postfix(loss=f"{losses[-1]:.3f}")
            network.eval()
            if after_epoch is not None:
                after_epoch()
    return losses


def _optimiser(network: torch.nn.Module, encoder: torch.nn.Module, training: Training) -> torch.optim.AdamW:
    pretrained = set(encoder.parameters())
    free = [weights for weights in network.parameters() if weights.requires_grad]
    groups = [
        {"params": [weights for weights in free if weights in pretrained], "lr": training.encoder_rate},
        {"params": [weights for weights in free if weights not in pretrained], "lr": training.head_rate},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _share_of_peak(step: int, steps: int) -> float:
    warm_up = math.ceil(_WARM_UP * steps)
    return (step + 1) / warm_up if step < warm_up else (steps - step) / max(steps - warm_up, 1)


def _step(network: torch.nn.Module, optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> float:
    if not math.isfinite(value := loss.item()):
        raise ValueError(f"Training diverged: the loss is {value}. Use smaller learning rates.")
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
    optimiser.step()
    optimiser.zero_grad()
    return value
