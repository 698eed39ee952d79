"""Measure the CPU time and peak memory of `split-decisions predict` as its file grows. Linux only.

    python tests/benchmarks/predicting.py [--rows 20000 1000000] [--endings csv jsonl parquet]

The model is the baseline on CEBaB's five stars, and the texts are its reviews, drawn at random with repeats.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def prepare(folder, sizes, endings):
    import numpy as np
    import pandas as pd

    from helpers import fit_baseline, load_cebab
    from helpers._common.tables import write_table
    from helpers.models.stored import StoredModel

    votes = load_cebab()
    parts = dict(list(votes.groupby("part")))
    StoredModel(fit_baseline(parts["train"], parts["validation"])).save(folder / "model.npz")
    reviews = votes["text"].drop_duplicates().to_numpy(dtype=object)
    for size in sizes:
        texts = np.random.default_rng(0).choice(reviews, size)
        for ending in endings:
            write_table(pd.DataFrame({"id": range(size), "text": texts}), folder / f"{size}.{ending}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 1_000_000])
    parser.add_argument("--endings", nargs="+", default=["csv"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:  # A child's peak starts from its parent's, so this stays small.
            pool.submit(prepare, folder, options.rows, options.endings).result()
        print("| File | Texts | MB | CPU, s | Peak memory, MB |\n|---|--:|--:|--:|--:|")
        for ending in options.endings:
            for size in options.rows:
                file = folder / f"{size}.{ending}"
                words = ["predict", folder / "model.npz", file, "--out", folder / "predictions.csv"]
                run = subprocess.Popen(
                    [sys.executable, "-m", "helpers.cli", *words], stdout=subprocess.DEVNULL
                )
                _, status, used = os.wait4(run.pid, 0)
                assert status == 0
                print(
                    f"| {ending} | {size:,} | {file.stat().st_size / 1e6:.0f} "
                    f"| {used.ru_utime + used.ru_stime:.0f} | {used.ru_maxrss / 1e3:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
