"""A transformer token classifier that is trained in stages and can join an `Ensemble`."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import torch

from ..._common.arrays import Floats, Ints, as_finite
from ...models.neural.encoder import MINILM, ModelName, choose_device, freeze_lower_layers, load_encoder
from ...models.neural.training import Training, length_batches, seeded, train_network
from ..essays import Essay
from ..tags import CLASSES
from .losses import LOSS_WEIGHTS, SIX_LOSS_WEIGHTS, six_loss_terms
from .network import TokenNetwork
from .windows import Windows, cut_windows

_PREDICTION_BATCH = 8


class TransformerTagger:
    """A pretrained encoder with a new head, which predicts nonsense until `train_stage` has been called.

    Args:
        encoder: A Hugging Face name or a folder, as for `load_encoder`.
        frozen_layers: How many lower layers keep their pretrained weights, along with the token embeddings.
        window: The most positions that the encoder reads at once. A longer essay takes several windows.
        overlap: How many subwords each window shares with the next.
        loss_weights: The losses to train with, by name: any of those in `SIX_LOSS_WEIGHTS`.
        seed: Fixes the head's first weights.
        device: As for `choose_device`.

    Attributes:
        network: The `TokenNetwork`.
        tokenizer: The encoder's tokenizer.
    """

    def __init__(
        self,
        encoder: ModelName = MINILM,
        *,
        frozen_layers: int = 3,
        window: int = 128,
        overlap: int = 32,
        loss_weights: Mapping[str, float] = LOSS_WEIGHTS,
        seed: int = 0,
        device: str | None = None,
    ) -> None:
        self.loss_weights = _checked(loss_weights)
        pretrained, self.tokenizer = load_encoder(encoder)
        freeze_lower_layers(pretrained, frozen_layers)
        self.window, self.overlap = window, overlap
        with seeded(seed):
            self.network = TokenNetwork(pretrained).to(choose_device(device)).eval()

    def windows(self, essays: Sequence[Essay]) -> Windows:
        """The essays as the network takes them."""
        return cut_windows(essays, self.tokenizer, self.window, self.overlap)

    def train_stage(self, essays: Sequence[Essay], training: Training) -> pd.DataFrame:
        """Go on training from the present weights, and return each unweighted loss at each step.

        A batch is `training.batch_size` essays with all their windows, so long essays need small batches.
        """
        if not sum(essay.classes.any() for essay in essays):
            raise ValueError("The training essays hold no PII. Add essays that do.")
        lengths = [int(self.windows([essay]).real.sum()) for essay in essays]
        readable = np.flatnonzero(lengths)  # A batch of blank essays would have no loss.
        history = []

        def batch_loss(rows: Ints) -> torch.Tensor:
            batch = [essays[row] for row in readable[rows].tolist()]
            windows = self.windows(batch)
            terms = six_loss_terms(self.network.subword_logits(windows), windows, batch)
            history.append({name: terms[name].item() for name in self.loss_weights})
            return torch.stack([weight * terms[name] for name, weight in self.loss_weights.items()]).sum()

        train_network(self.network, self.network.encoder, batch_loss, np.take(lengths, readable), training)
        return pd.DataFrame(history).rename_axis("step")

    def predict_proba(self, essays: Sequence[Essay]) -> Floats:
        """Probabilities of `CLASSES` for the tokens of all the essays, laid end to end, shape (tokens, 8)."""
        bounds = np.cumsum([0, *(len(essay.tokens) for essay in essays)])
        probabilities = np.empty((bounds[-1], len(CLASSES)))
        with torch.no_grad():
            for rows in length_batches([len(essay.full_text) for essay in essays], _PREDICTION_BATCH):
                outputs = self.network(self.windows([essays[row] for row in rows.tolist()]))
                places = np.concatenate([np.arange(bounds[row], bounds[row + 1]) for row in rows])
                probabilities[places] = outputs.tokens.cpu().numpy()
        return probabilities


def _checked(weights: Mapping[str, float]) -> dict[str, float]:
    if unknown := [name for name in weights if name not in SIX_LOSS_WEIGHTS]:
        raise ValueError(f"There is no loss {unknown[0]!r}. Choose from {list(SIX_LOSS_WEIGHTS)}.")
    if not any(weights.get(name) for name in ("subword", "character", "token")):
        raise ValueError("loss_weights would teach no class. Give subword, character or token a weight.")
    if as_finite(list(weights.values()), "loss_weights").min() < 0:
        raise ValueError(f"loss_weights is {dict(weights)}. No weight may be negative.")
    return dict(weights)
