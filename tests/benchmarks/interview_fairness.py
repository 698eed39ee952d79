"""Is the mock interview marked fairly? Prints the tables of book/manual/mock-interview.md.

python tests/benchmarks/interview_fairness.py [SEEDS PER LEVEL] [LEVEL ...]
"""

import sys
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from tqdm import tqdm

from helpers.evaluation.intervals import summarise_repeats
from helpers.practice.chapters import read_notebook
from helpers.practice.interview import set_interview
from helpers.practice.interview._audit import Audit
from helpers.practice.interview._folder import read_task
from helpers.practice.interview._generation import generate
from helpers.practice.interview._interview import YES
from helpers.practice.interview._marking import assess, check_findings, flag_all_score, marks
from helpers.practice.interview._references import careful, careless
from helpers.practice.interview._rules import LEVELS
from helpers.practice.interview._submission import read_submission

# The levels and the careful solution were tuned on lower seeds.
FIRST_SEED = 2000


def starter(seed, level):
    """Return what the starter notebook hands in as it is."""
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(None):
        set_interview(".", seed=seed, level=level)
        cells = read_notebook(Path("starter.ipynb")).cells
        exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), {})
        return read_submission(Path(), read_task(Path()))


def random_numbers(solution, interview):
    """Put random numbers and a low threshold in a solution, with the estimate that suits them best."""
    numbers = np.random.default_rng(interview.seed).random(len(interview.labels))
    probabilities = pd.Series(numbers, solution.probabilities.index)
    return replace(solution, probabilities=probabilities, threshold=0.02, estimate=flag_all_score(interview))


def sit(seed, level):
    """Return one interview's figures, and a row for each trouble."""
    interview = generate(seed, level)
    audit = Audit(interview.task)
    solutions = {"careless": careless(interview.task), "careful": careful(interview.task, audit)}
    assessed = {name: assess(solution, interview, audit.groups) for name, solution in solutions.items()}
    references = list(assessed.values())
    # The luckiest way to tick every box: with the right name wherever there is one.
    asked = interview.task.asked
    checked = check_findings(dict.fromkeys(asked, YES) | interview.faults, interview.faults, asked)
    assessed |= {f"{name}, every box": replace(assessed[name], findings=checked) for name in solutions}
    assessed["starter"] = assess(starter(seed, level), interview, audit.groups)
    assessed["random"] = assess(random_numbers(solutions["careless"], interview), interview, audit.groups)
    figures = {"level": level, "beta": interview.task.beta, "flag all": flag_all_score(interview)}
    for name, own in assessed.items():
        figures |= {
            name: marks(own, references, interview)["total"],
            f"{name} F": own.result.estimate,
            f"{name} AUROC": own.auroc,
            f"{name} error": abs(own.estimate - own.result.estimate),
            f"{name} leaky": own.split.leaky,
        }
    verdict = assessed["careful"].findings
    faults = [
        {
            "trouble": name,
            "level": level,
            "planted": name in interview.faults,
            "caught": name in verdict.caught,
            "absent": name not in interview.faults,
            "imagined": name in verdict.imagined,
        }
        for name in asked
    ]
    return figures, faults


def measure(seeds, levels=LEVELS):
    """Return a table of interviews and a table of their troubles."""
    cases = [(FIRST_SEED + number, level) for level in levels for number in range(seeds)]
    figures, faults = zip(*(sit(*case) for case in tqdm(cases, disable=None)), strict=True)
    return pd.DataFrame(figures), pd.DataFrame([row for rows in faults for row in rows])


def main(seeds=30, *levels):
    interviews, faults = measure(int(seeds), levels or LEVELS)
    counts = ["caught", "planted", "imagined", "absent"]
    for key in ("trouble", "level"):
        print(faults.groupby(key, sort=False)[counts].sum(), end="\n\n")
    interviews["careful wins"] = interviews["careful"] > interviews["careless"]
    for figure in ("F", "AUROC"):
        gain = interviews[f"careful {figure}"] - interviews[f"careless {figure}"]
        interviews[f"careful wins on {figure}"] = gain > 0
        print(f"Careful less careless, test {figure}: {summarise_repeats(gain):+.3f}")
    for key in ("level", "beta"):
        print(interviews.groupby(key, sort=False).mean(numeric_only=True).T.round(3), end="\n\n")
    print(
        interviews.groupby("level", sort=False)[["starter", "random", "careless", "careful"]].agg(
            ["min", "max"]
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
