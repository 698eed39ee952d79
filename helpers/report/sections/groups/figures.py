"""The report's section on groups of annotators."""

from typing import Any

import numpy as np
import pandas as pd

from ....labels.annotator_groups import MIN_PEOPLE, GroupsTooSmallError, compare_groups
from ..._study import Study
from ..support import MIN_SHARED

_LEVEL = 0.05 / 2  # There are two tests.


def groups_section(study: Study, groups: pd.Series) -> dict[str, Any]:
    """Each group's rates and agreement, and the two tests. A group too small to show is named nowhere."""
    section = {"column": groups.name, "fewest": MIN_PEOPLE}
    try:
        found = compare_groups(study.encoded, groups)
    except GroupsTooSmallError as error:
        return section | {"absent": str(error)}
    enough = (found.groups["documents"] >= MIN_SHARED) & found.rates.notna().all(axis="columns")
    if enough.sum() < 2:
        return section | {
            "absent": f"A comparison needs {MIN_SHARED} documents that two groups labelled, with "
            f"{MIN_PEOPLE} people of each among their annotators. Give the groups a common batch."
        }
    rows = []
    for name, size in found.groups.iterrows():
        own, others = (
            table.loc[name].where([enough[name]] * table.shape[1]) for table in (found.rates, found.others)
        )
        rows.append({"group": name, **size, "rates": own.tolist(), "others": others.tolist()})
    agreement = found.agreement.copy()
    agreement.loc[agreement["documents"] < MIN_SHARED, ["raw", "beyond_chance"]] = np.nan
    gaps = (found.rates - found.others).where(enough, 0, axis=0).to_numpy()
    # The two sides of a gap mirror each other, and rounding must not decide which is named.
    group, rate = np.unravel_index((np.abs(gaps) + 1e-9 * gaps).round(12).argmax(), gaps.shape)
    return section | {
        "groups": rows,
        "rates_of": found.rates.columns.tolist() if found.rates.shape[1] == 1 else study.classes,
        "widest": {"group": group, "rate": rate, "gap": gaps[group, rate] / _span(study)},
        "agreement": agreement,
        "p_rates": found.p_rates,
        "p_documents": found.p_documents,
        "differ": "rates"
        if found.p_rates <= _LEVEL
        else "documents"
        if found.p_documents <= _LEVEL
        else None,
        "pooled": found.pooled,
        "left_out": found.left_out,
    }


def _span(study: Study) -> float:
    return float(np.ptp(study.encoded.positions)) if study.encoded.ordered else 1
