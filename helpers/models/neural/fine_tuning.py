"""The four architectures of `split_decisions.models.multi_annotator`, fine-tuned on a pretrained encoder."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import torch
from scipy.special import logit, xlogy
from sklearn.utils.validation import check_is_fitted
from torch.nn.functional import binary_cross_entropy_with_logits

from ..._common.arrays import Floats, Ints, as_count, as_texts
from .._vote_inputs import named_votes, require_both_classes, text_documents
from ..bce import sigmoid
from ..branching_network import ARCHITECTURES, Architecture, balanced_weights
from ..multi_annotator import _BATCH, MultiAnnotatorModel, _number_heads
from ._networks import HeadedEncoder, PooledEncoder
from .encoder import MINILM, ModelName, choose_device, freeze_lower_layers
from .training import Training, seeded, train_network

_USUAL_TRAINING = Training()


class FineTunedModel(MultiAnnotatorModel):
    """A pretrained encoder with a head per annotator, all trained together.

    It predicts as `MultiAnnotatorModel` does, with `predict_proba`, `predict`, `predict_heads`,
    `predict_votes` and `sample_proba`.

    Args:
        architecture: "baseline" has one head. "multi-label" gives each annotator their own output,
            "multi-task" their own fully connected layer too, and "ensemble" their own encoder as well.
        encoder: A Hugging Face name or a folder, as for `load_encoder`.
        targets: What the baseline learns: the labels of `hard_targets`, or vote shares.
            The other architectures learn the votes themselves.
        hidden_layer: Whether that fully connected layer is there. Without it a head is one dense layer, as
            in the paper of Davani and others, and multi-task is the same model as multi-label.
        class_weights: Whether to give both classes equal weight within each head.
        frozen_layers: How many lower layers keep their pretrained weights, along with the token
            embeddings. With None, everything is trained.
        max_length: The most tokens to read from a text. The rest are dropped.
        training: The epochs, batch size, learning rates, seed and progress bar.
        device: As for `choose_device`.

    Attributes:
        heads_: The heads' names: the annotators, the values of `fit`'s `heads`, or "majority" alone.
        networks_: The torch modules: one for each head of an ensemble, and otherwise one in all.
        history_: A row per epoch, from 1. `train` is the mean loss while training, with dropout on.
            `validation`, if `fit` was given one, is the cross-entropy against its vote shares.
    """

    def __init__(
        self,
        architecture: Architecture = "multi-task",
        *,
        encoder: ModelName = MINILM,
        targets: Literal["hard", "soft"] = "hard",
        hidden_layer: bool = True,
        class_weights: bool = False,
        frozen_layers: int | None = 0,
        max_length: int = 128,
        training: Training = _USUAL_TRAINING,
        device: str | None = None,
    ) -> None:
        self.architecture = architecture
        self.encoder = encoder
        self.targets = targets
        self.hidden_layer = hidden_layer
        self.class_weights = class_weights
        self.frozen_layers = frozen_layers
        self.max_length = max_length
        self.training = training
        self.device = device

    def fit(
        self,
        votes: pd.DataFrame,
        *,
        heads: pd.Series | Mapping[Any, Any] | None = None,
        validation: pd.DataFrame | None = None,
    ) -> Self:
        """Fine-tune a fresh copy of the encoder on a vote table with a `text` column.

        Args:
            votes: The training votes.
            heads: As for `MultiAnnotatorModel.fit`.
            validation: Other votes, scored after each epoch for `history_`. They change no weight.
        """
        self._check_parameters()
        documents, encoded = text_documents(votes), named_votes(votes)
        held_out = None if validation is None else text_documents(validation)
        require_both_classes(encoded)
        if self.architecture == "baseline":
            codes, names = _number_heads(encoded.annotators, dict.fromkeys(encoded.annotators, "majority"))
            rows, y = np.arange(len(documents)), documents[self.targets].to_numpy(dtype=float)
            owners = np.zeros_like(rows)
        else:
            codes, names = _number_heads(encoded.annotators, heads)
            rows, y = encoded.document_codes, encoded.labels.astype(float)
            owners = codes[encoded.annotator_codes]
        weights = balanced_weights(owners, y) if self.class_weights else np.ones(len(y))
        examples = pd.DataFrame({"document": rows, "head": owners, "target": y, "weight": weights})
        shares = [examples]
        if self.architecture == "ensemble":
            shares = [own.assign(head=0) for _, own in examples.groupby("head")]

        pretrained = self._pretrained()
        networks, losses, watched = [], [], []
        for number, share in enumerate(shares):
            training = replace(self.training, seed=self.training.seed * len(shares) + number)
            with seeded(training.seed):
                network = HeadedEncoder(
                    pretrained.trainable_copy(),
                    len(names) // len(shares),
                    separate=self.architecture == "multi-task",
                    hidden_layer=self.hidden_layer,
                    base_logit=_base_logit(share),
                ).to(pretrained.encoder.device)
            loss, logits = _fine_tune(network, documents["text"], share, training, held_out)
            networks.append(network)
            losses.append(loss)
            watched.append(logits)

        self.networks_, self.heads_ = networks, names
        self._head_of, self._members = pd.Series(codes, index=encoded.annotators), np.bincount(codes)
        self.history_ = pd.DataFrame(
            {"train": np.average(losses, axis=0, weights=[len(share) for share in shares])},
            index=pd.RangeIndex(1, self.training.epochs + 1, name="epoch"),
        )
        if held_out is not None:
            p, s = self._average(sigmoid(np.concatenate(watched, axis=-1))), held_out["soft"].to_numpy()
            self.history_["validation"] = -np.mean(xlogy(s, p) + xlogy(1 - s, 1 - p), axis=1)
        return self

    def sample_proba(self, texts: Iterable[str], *, passes: int = 30, seed: int = 0) -> Floats:
        """Return the probability of class 1 with dropout left on, for MC dropout, shape (N, passes).

        Each pass runs the whole encoder again. The draws depend on which texts are passed together.
        """
        as_count(passes, "passes", least=2)
        check_is_fitted(self)
        strings, networks = as_texts(texts), torch.nn.ModuleList(self.networks_)
        networks.train()
        try:
            with seeded(seed):
                return np.column_stack([self.predict_proba(strings)[:, 1] for _ in range(passes)])
        finally:
            networks.eval()

    def _probabilities(self, texts: Iterable[str]) -> Iterator[Floats]:
        check_is_fitted(self)
        if not (strings := as_texts(texts)):
            raise ValueError("texts is empty. Pass at least one text.")
        for start in range(0, len(strings), _BATCH):
            yield sigmoid(np.hstack([net.logits(strings[start : start + _BATCH]) for net in self.networks_]))

    def _pretrained(self) -> PooledEncoder:
        device = choose_device(self.device)
        pretrained = PooledEncoder(self.encoder, self.max_length)
        if self.frozen_layers is not None:
            freeze_lower_layers(pretrained.encoder, self.frozen_layers)
        return pretrained.to(device)

    def _check_parameters(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture is {self.architecture!r}. Choose from {list(ARCHITECTURES)}.")
        if self.targets not in ("soft", "hard"):
            raise ValueError(f'targets is {self.targets!r}, but it must be "soft" or "hard".')
        if not isinstance(self.training, Training):
            raise ValueError(f"training is {self.training!r}. Pass a Training, such as Training(epochs=2).")


def _base_logit(examples: pd.DataFrame) -> float:
    """The log-odds of a positive target. A pseudo-count for each class keeps it finite."""
    return float(logit((examples["weight"] @ examples["target"] + 1) / (examples["weight"].sum() + 2)))


def _fine_tune(
    network: HeadedEncoder,
    texts: pd.Series,
    examples: pd.DataFrame,
    training: Training,
    held_out: pd.DataFrame | None,
) -> tuple[list[float], list[Floats]]:
    """Train on a row per vote. Return each epoch's loss and, if there is a `held_out`, its logits."""
    by_document = examples.groupby("document").indices
    own_texts, votes_of = texts.to_numpy(dtype=object)[list(by_document)], list(by_document.values())
    device = network.output.device
    heads = torch.tensor(examples["head"].to_numpy(), device=device)
    targets, weights = torch.tensor(examples[["target", "weight"]].to_numpy(np.float32).T, device=device)
    votes_per_document = len(examples) / len(own_texts)

    def batch_loss(batch: Ints) -> torch.Tensor:
        # Picking out the logits that have a vote is the mask: a missing vote reaches no weight.
        votes = np.concatenate([votes_of[document] for document in batch])
        rows = np.repeat(np.arange(len(batch)), [len(votes_of[document]) for document in batch])
        logits = network(list(own_texts[batch]))[rows, heads[votes]]
        total = binary_cross_entropy_with_logits(logits, targets[votes], weights[votes], reduction="sum")
        return total / (len(batch) * votes_per_document)

    watched: list[Floats] = []
    losses = train_network(
        network,
        network.pooled,
        batch_loss,
        network.pooled.lengths(list(own_texts)),
        training,
        after_epoch=None if held_out is None else lambda: watched.append(network.logits(held_out["text"])),
    )
    return losses, watched
