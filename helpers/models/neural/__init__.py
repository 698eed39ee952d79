"""Models built on a pretrained Hugging Face encoder. They need the `neural` extra."""

import warnings

from ...data.instruction import Instruction

# transformers imports this, and in Jupyter it warns that its progress bar has no widgets.
with warnings.catch_warnings(action="ignore"):
    import tqdm.auto  # noqa: F401


class MissingExtraError(Instruction, ModuleNotFoundError):
    """torch or transformers is not installed."""


class ModelUnavailableError(Instruction, ValueError):
    """A pretrained model could not be downloaded or read."""


try:
    import torch  # noqa: F401
    import transformers  # noqa: F401
except ModuleNotFoundError as error:
    raise MissingExtraError(
        f"Pretrained encoders need the neural extra, and {error.name} is not installed. In this Python's "
        'environment, run (in a notebook cell, with %pip): pip install torch "transformers>=5"',
        name=error.name,
    ) from None
