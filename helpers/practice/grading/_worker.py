"""The program that runs one notebook's cells, and saves its verdicts after each in case it is killed."""

import _thread
import json
import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil
from IPython.core.interactiveshell import InteractiveShell

from ..._common.storage import write_atomically
from ..._common.wording import quoted
from .. import checker
from ..checker import Feedback, judge
from ..exercise import all_exercises
from ._process import NOT_ATTEMPTED, NOT_YET, PASSED, kill_all

_RANK = [NOT_ATTEMPTED, NOT_YET, PASSED]


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """Let `%matplotlib inline` pass."""

    def ask_exit(self) -> None:
        """Let `exit()` pass, so that the cells below it are graded."""


class _Marker:
    """Keeps each exercise's best verdict, as a learner's own progress does."""

    def __init__(self, exercises: list[str]) -> None:
        self.verdicts: dict[str, str] = {}
        self._exercises = {name: all_exercises()[name] for name in exercises}
        self._seen: dict[str, Any] = {}

    def check(self, name: str, answer: Any) -> Feedback:
        """Stands in for the book's `check`, to see an answer that has a name of the student's own."""
        if name not in self._exercises:
            return judge(all_exercises()[name], answer)
        if self.verdicts.get(name) == PASSED:
            return Feedback(True, "")
        feedback = judge(self._exercises[name], answer)
        verdict = PASSED if feedback.passed else NOT_YET if feedback.attempted else NOT_ATTEMPTED
        self.verdicts[name] = max(verdict, self.verdicts.get(name, verdict), key=_RANK.index)
        return feedback

    def look(self, variables: dict[str, Any], *, again: bool = False) -> None:
        """Judge the variables named after exercises: those that are new, or all of them `again`."""
        for name in self._exercises:
            if name in variables and (again or variables[name] is not self._seen.get(name, self)):
                self._seen[name] = variables[name]
                try:
                    self.check(name, variables[name])
                except BaseException:  # Whatever a student's object raises is that answer's failure.
                    self.verdicts.setdefault(name, NOT_YET)


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        os.kill(os.getpid(), signal.SIGINT)  # Unlike the above, this wakes a sleeping cell.


def _run_cell(shell: InteractiveShell, source: str, seconds: float) -> str | None:
    """Return what went wrong, if anything did."""
    timer = threading.Timer(seconds, _interrupt)
    try:
        timer.start()
        result = shell.run_cell(source)  # type: ignore[no-untyped-call]
        timer.cancel()
        error = result.error_before_exec or result.error_in_exec
    except KeyboardInterrupt as late:
        error = late
    if isinstance(error, KeyboardInterrupt):
        return f"interrupted after {seconds:g} seconds"
    return None if error is None else f"{type(error).__name__} {quoted(error)}"


def _main(job_file: Path, results: Path) -> None:
    job = json.loads(job_file.read_bytes())
    marker, shell = _Marker(job["exercises"]), _Shell.instance()
    import_module("split_decisions._public")  # Loading it is not the student's time.
    vars(import_module("split_decisions"))["check"] = checker.check = marker.check
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background inherits "ignore".
    errors: list[str] = []

    def save(cell: int, *, finished: bool = False) -> None:
        state = {"verdicts": marker.verdicts, "errors": errors, "cell": cell, "finished": finished}
        write_atomically(results, json.dumps(state).encode())

    for number, source in enumerate(job["cells"], start=1):
        save(number)
        if error := _run_cell(shell, source, job["cell_limit"]):
            errors.append(f"code cell {number}: {error}.")
        marker.look(shell.user_ns)
    save(len(job["cells"]), finished=True)
    # An answer may call a function that a later cell defines.
    marker.look(shell.user_ns, again=True)
    save(len(job["cells"]), finished=True)


if __name__ == "__main__":
    try:
        _main(Path(sys.argv[1]), Path(sys.argv[2]))
    finally:
        kill_all(psutil.Process().children(recursive=True))
        os._exit(0)  # A student's threads must not keep it alive.
