"""Cutting essays into overlapping windows of subwords, with the indices that lead back to their tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from ..._common.arrays import Ints
from ..alignment import covered_characters
from ..essays import Essay


@dataclass(frozen=True)
class Windows:
    """Some essays, ready for an encoder. Characters and tokens are numbered through the essays, end to end.

    Attributes:
        input_ids: Shape (windows, length).
        attention_mask: 0 for padding, shape (windows, length).
        real: Which positions hold a subword of the text, shape (windows, length).
        subword_offsets: For the S real positions, shape (S, 2). A subword in two windows is listed twice.
        token_offsets: Shape (T, 2).
    """

    input_ids: Tensor
    attention_mask: Tensor
    real: Tensor
    subword_offsets: Ints
    token_offsets: Ints

    def subword_pairs(self) -> tuple[Ints, Ints]:
        """Every pair of a subword and a character in it."""
        return covered_characters(self.subword_offsets)

    def token_pairs(self) -> tuple[Ints, Ints]:
        """Every pair of a token and a character in it that some subword covers."""
        tokens, characters = covered_characters(self.token_offsets)
        covered = np.isin(characters, self.subword_pairs()[1])
        return tokens[covered], characters[covered]


def cut_windows(
    essays: Sequence[Essay], tokenizer: PreTrainedTokenizerBase, size: int, overlap: int
) -> Windows:
    """Cut essays into windows of `size` positions, special tokens included, sharing `overlap` subwords."""
    room = size - tokenizer.num_special_tokens_to_add()
    if not 0 <= overlap < room or size > tokenizer.model_max_length:
        raise ValueError(
            f"Windows of {size} cannot overlap by {overlap}. A window holds {room} subwords, the overlap "
            f"must be less than that, and this encoder reads at most {tokenizer.model_max_length}."
        )
    texts = [
        essay.full_text.encode(errors="replace").decode() for essay in essays
    ]  # Half an emoji becomes ?.
    encoded = tokenizer(
        texts,
        max_length=size,
        stride=overlap,
        truncation=True,
        padding=True,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
        return_tensors="np",
    )
    starts = np.cumsum([0, *map(len, texts)])
    offsets = encoded["offset_mapping"] + starts[encoded["overflow_to_sample_mapping"], None, None]
    real = offsets[..., 1] > offsets[..., 0]
    return Windows(
        torch.tensor(encoded["input_ids"]),
        torch.tensor(encoded["attention_mask"]),
        torch.tensor(real),
        offsets[real],
        np.vstack([essay.offsets + start for essay, start in zip(essays, starts, strict=False)]),
    )
