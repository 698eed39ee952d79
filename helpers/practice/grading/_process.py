"""One notebook's process: starting it, holding it to its limits, and ending all that it started."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from ..._common.wording import counted
from ...data.downloads import data_folder

PASSED, NOT_YET, NOT_ATTEMPTED = "passed", "not yet", "not attempted"
# Loading Python and NumPy is not the student's time, and takes long on a busy machine.
_SECONDS_TO_START = 300
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Run:
    """The verdict on each exercise that was reached, whether the last cell was, and what went wrong."""

    verdicts: dict[str, str]
    finished: bool
    note: str


def run_notebook(cells: list[str], exercises: list[str], time_limit: float) -> Run:
    """Run code cells in a new process and a scratch folder, and judge the answers that they define."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job, results, work = (Path(scratch, name) for name in ("job.json", "results.json", "work"))
        job.write_text(json.dumps({"cells": cells, "exercises": exercises, "cell_limit": time_limit / 2}))
        work.mkdir()
        process = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}._worker", job, results],
            cwd=work,
            env=_environment(Path(scratch)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        stopped = _supervise(process, results, time_limit)
        try:
            state: dict[str, Any] = json.loads(results.read_bytes())
        except (OSError, ValueError):
            return Run({}, False, stopped or "Its process ended and left no results.")
    notes = []
    if errors := state["errors"]:
        notes.append(f"{counted(len(errors), 'cell')} failed, first {errors[0]}")
    if not state["finished"]:
        notes.insert(0, f"{stopped or 'Its process ended.'} It had reached code cell {state['cell']}.")
    return Run(state["verdicts"], state["finished"], " ".join(notes))


def kill_all(processes: Iterable[psutil.Process]) -> None:
    """Kill those of the processes that are still there."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _environment(scratch: Path) -> dict[str, str]:
    # The scratch folder must not change where this same library, or the public data, is found.
    paths = [str(Path(__file__).resolve().parents[3]), os.environ.get("PYTHONPATH", "")]
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "SPLIT_DECISIONS_DATA": str(data_folder().resolve()),
        "SPLIT_DECISIONS_SEALS": str(scratch / "sealed"),
        "IPYTHONDIR": str(scratch / "ipython"),
        "TMPDIR": str(scratch),
        "MPLBACKEND": "agg",
    }


def _supervise(process: subprocess.Popen[bytes], results: Path, time_limit: float) -> str | None:
    """Wait for the process, and return why it had to be stopped, if it did."""
    worker = psutil.Process(process.pid)
    # Remembered from look to look, since a child that outlives its parent is no longer listed under it.
    family = {worker}
    deadline, started = time.monotonic() + _SECONDS_TO_START, False
    try:
        while process.poll() is None:
            if not started and results.exists():
                deadline, started = time.monotonic() + time_limit, True
            with suppress(psutil.Error):
                family.update(worker.children(recursive=True))
            if time.monotonic() > deadline:
                return f"Stopped after {time_limit:g} seconds."
            if sum(map(_memory, family)) > psutil.virtual_memory().total / 2:
                return "Stopped for using half of this machine's memory."
            time.sleep(_POLL_SECONDS)
        return None
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        kill_all(family)
        process.wait()


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
