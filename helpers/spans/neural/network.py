"""The torch module: an encoder whose subword predictions are averaged into characters and then tokens."""

from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedModel

from ..._common.arrays import Ints
from ..tags import CLASSES
from .windows import Windows


class Outputs(NamedTuple):
    """What the network says about some `Windows`.

    Attributes:
        subwords: Logits, shape (S, 8).
        characters: Probabilities for the characters of `Windows.token_pairs`, shape (pairs, 8).
        tokens: Probabilities, shape (T, 8). A token that no subword covers is certain to be O.
        edges: Logits that a token starts a span and that it ends one, shape (T, 2).
    """

    subwords: Tensor
    characters: Tensor
    tokens: Tensor
    edges: Tensor


def scatter_mean(values: Tensor, index: Ints, size: int) -> Tensor:
    """As `split_decisions.spans.alignment.scatter_mean`, but gradients flow through it."""
    rows = torch.as_tensor(index, device=values.device)
    sums = values.new_zeros(size, values.shape[1]).index_add(0, rows, values)
    return sums / torch.bincount(rows, minlength=size).clamp(min=1)[:, None]


class TokenNetwork(torch.nn.Module):
    """An encoder and one linear layer, with eight outputs for the classes and two for the edges of spans."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, len(CLASSES) + 2)

    def forward(self, windows: Windows) -> Outputs:
        return carry_to_tokens(self.subword_logits(windows), windows)

    def subword_logits(self, windows: Windows) -> Tensor:
        """The head's ten outputs for each subword, shape (S, 10)."""
        device = self.head.weight.device
        states = self.encoder(
            windows.input_ids.to(device), windows.attention_mask.to(device)
        ).last_hidden_state
        logits: Tensor = self.head(states[windows.real])
        return logits


def to_characters(values: Tensor, windows: Windows) -> Tensor:
    """Average a row for each subword into a row for each character of `Windows.token_pairs`."""
    subwords, characters = windows.subword_pairs()
    length = int(characters.max(initial=0)) + 1
    # The gradient of values[subwords] is summed in any order on several threads, so a rerun would differ.
    repeated = values.index_select(0, torch.as_tensor(subwords, device=values.device))
    return scatter_mean(repeated, characters, length)[windows.token_pairs()[1]]


def carry_to_tokens(subword_logits: Tensor, windows: Windows) -> Outputs:
    """Turn the head's outputs (S, 10) into predictions for characters and tokens."""
    logits, edge_logits = subword_logits[:, : len(CLASSES)], subword_logits[:, len(CLASSES) :]
    characters = to_characters(torch.cat([logits.softmax(dim=1), edge_logits], dim=1), windows)
    by_token = scatter_mean(characters, windows.token_pairs()[0], len(windows.token_offsets))
    probabilities, edges = by_token[:, : len(CLASSES)], by_token[:, len(CLASSES) :]
    uncovered = probabilities.sum(dim=1, keepdim=True) == 0
    outside = torch.eye(len(CLASSES), device=logits.device)[0]
    return Outputs(
        logits, characters[:, : len(CLASSES)], torch.where(uncovered, outside, probabilities), edges
    )
