"""The torch modules: an encoder that turns each text into one vector, and heads on top of it."""

import copy
import math
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import torch
from transformers import BatchEncoding

from ..._common.arrays import Floats, as_count, as_texts
from .encoder import ModelName, load_encoder
from .training import length_batches

_PREDICTION_BATCH = 64
_HIDDEN = 64
_DROPOUT = 0.1


class PooledEncoder(torch.nn.Module):
    """Maps B texts to the means of their token vectors, shape (B, D)."""

    def __init__(self, name: ModelName, max_length: int) -> None:
        super().__init__()
        self.encoder, self.tokenizer = load_encoder(name)
        as_count(max_length, "max_length", least=self.tokenizer.num_special_tokens_to_add() + 1)
        positions = getattr(self.encoder.config, "max_position_embeddings", math.inf)
        if max_length > (longest := min(self.tokenizer.model_max_length, positions)):
            raise ValueError(f"max_length is {max_length}, but this encoder reads at most {longest} tokens.")
        self.max_length = max_length

    def forward(self, texts: list[str]) -> torch.Tensor:
        batch = self._tokenise(texts, pad=True).convert_to_tensors("pt").to(self.encoder.device)
        mask = batch["attention_mask"].unsqueeze(-1)
        pooled: torch.Tensor = (self.encoder(**batch).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)
        return pooled

    def lengths(self, texts: list[str]) -> list[int]:
        return [len(ids) for ids in self._tokenise(texts, pad=False)["input_ids"]]

    def in_batches(self, function: Callable[[list[str]], torch.Tensor], texts: Iterable[str]) -> Floats:
        """Apply `function` once to each distinct text, in batches of like length. The order is kept."""
        if not (strings := as_texts(texts)):
            raise ValueError("texts is empty. Pass at least one text.")
        codes, distinct = pd.factorize(np.array(strings, dtype=object))
        batches = length_batches(self.lengths(list(distinct)), _PREDICTION_BATCH)
        with torch.no_grad():
            rows = np.vstack([function(list(distinct[batch])).cpu().numpy() for batch in batches])
        return np.asarray(rows[np.argsort(np.concatenate(batches))[codes]], dtype=np.float64)

    def trainable_copy(self) -> "PooledEncoder":
        """Frozen weights never change, so copies share them, and the tokenizer."""
        shared = [self.tokenizer, *(weights for weights in self.parameters() if not weights.requires_grad)]
        return copy.deepcopy(self, {id(item): item for item in shared})

    def _tokenise(self, texts: list[str], *, pad: bool) -> BatchEncoding:
        whole = [text.encode(errors="replace").decode() for text in texts]  # Half an emoji is not UTF-8.
        batch: BatchEncoding = self.tokenizer(whole, padding=pad, truncation=True, max_length=self.max_length)
        return batch


class HeadedEncoder(torch.nn.Module):
    """Maps B texts to logits (B, heads): the encoder, a fully connected layer, and an output for each head.

    With `separate`, each head has its own fully connected layer, and without `hidden_layer` there is none.
    All heads start alike, at `base_logit`.
    """

    def __init__(
        self, pooled: PooledEncoder, heads: int, *, separate: bool, hidden_layer: bool, base_logit: float
    ) -> None:
        super().__init__()
        self.pooled = pooled
        self.dropout = torch.nn.Dropout(_DROPOUT)
        width, copies = pooled.encoder.config.hidden_size, heads if separate else 1
        self.layer = None
        if hidden_layer:
            start = torch.randn(width, _HIDDEN).repeat(copies, 1, 1) / math.sqrt(width)
            self.layer, width = torch.nn.Parameter(start), _HIDDEN
            self.layer_bias = torch.nn.Parameter(torch.zeros(copies, _HIDDEN))
        self.output = torch.nn.Parameter(torch.randn(width).repeat(heads, 1) / math.sqrt(width))
        self.output_bias = torch.nn.Parameter(torch.full((heads,), base_logit))

    def forward(self, texts: list[str]) -> torch.Tensor:
        vectors = self.dropout(self.pooled(texts))
        hidden: torch.Tensor = vectors[:, None]
        if self.layer is not None:
            hidden = torch.tanh(torch.einsum("bd,cdh->bch", vectors, self.layer) + self.layer_bias)
        return (hidden * self.output).sum(dim=-1) + self.output_bias

    def logits(self, texts: Iterable[str]) -> Floats:
        return self.pooled.in_batches(self, texts)
