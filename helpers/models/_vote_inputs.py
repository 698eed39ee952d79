"""From a vote table to checked texts and features, for the multi-annotator models."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from .._common.arrays import Features, as_features, require_same_length
from ..data.votes import EncodedVotes, encode_votes, validate_and_encode
from ..labels.targets import document_table
from .features import TextFeatures

_NGRAMS_OF_EACH_KIND = 2000


def fit_features(votes: pd.DataFrame) -> Callable[[list[str]], Features]:
    """Return the models' default function from texts to features, fitted on a vote table's texts."""
    return TextFeatures(max_features=_NGRAMS_OF_EACH_KIND).fit(text_documents(votes)["text"]).transform


def text_documents(votes: pd.DataFrame) -> pd.DataFrame:
    """Return the document table of votes on two classes, in which every document has a text."""
    checked, encoded = validate_and_encode(votes, require=("text",))
    encoded.require_two_classes("This model")
    documents = document_table(checked)
    if (missing := documents["text"].isna()).any():
        raise ValueError(f"Document {missing.idxmax()} has no text. Fill it in or drop it.")
    return documents


def named_votes(votes: pd.DataFrame) -> EncodedVotes:
    """Return encoded votes on two classes, from a table that says who cast them."""
    encoded = encode_votes(votes)
    encoded.require_two_classes("A multi-annotator model")
    encoded.require_annotators("A multi-annotator model")
    return encoded


def require_both_classes(encoded: EncodedVotes) -> None:
    if encoded.labels.mean() in (0, 1):
        raise ValueError(f"Every training vote is {encoded.labels[0]}. Add votes of the other class.")


def featurise(features: Callable[[list[str]], Any], texts: list[str]) -> Features:
    if not callable(features):
        raise ValueError("features must be a function of a list of texts, such as vectoriser.transform.")
    X = as_features(features(texts))
    require_same_length(texts=texts, features=X)
    return X
