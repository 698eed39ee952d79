"""The names that import from the package itself. `__init__.py` reads this list without running it."""

# mypy: implicit-reexport
# ruff: noqa: F401

from .data.public import (
    load_cebab,
    load_convabuse,
    load_dices,
    load_gab_hate,
    load_goemotions,
    load_llmfao,
    load_pandalm,
    load_vader,
    load_yorsarc,
)
from .data.reading import read_votes
from .data.sample import load_sample
from .data.simulate import simulate
from .data.votes import binarise, validate_votes
from .evaluation.label_errors import rank_label_errors
from .evaluation.prediction_powered import ppi_mean
from .evaluation.preferences import bradley_terry
from .labels.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha
from .labels.dawid_skene import dawid_skene
from .labels.judges import alt_test
from .labels.targets import document_table, hard_targets, label_analysis, soft_targets
from .leakage.duplicates import near_duplicate_groups
from .leakage.leaks import find_leaks
from .leakage.splits import split_votes
from .models.baseline import fit_baseline
from .models.bce import loss_gradient, train
from .practice.checker import check
from .report.predicting import load_model
