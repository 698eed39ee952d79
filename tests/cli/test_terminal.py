"""No command sends a user's control characters to the terminal, and what it says to type can be typed."""

import io
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

import helpers
from helpers import simulate
from helpers._common.terminal import PrintableStream, printable, shell_quote
from helpers.cli.main import app
from helpers.data.simulate import Annotator

NASTY = "x\x1b[2J\x1b]0;title\x07\x9b\r\x08\u202e"
SPELLED = r"x\x1b[2J\x1b]0;title\x07\x9b\r\x08\u202e"
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    # With colour off, Click would remove some of the codes itself.
    output = CliRunner().invoke(app, arguments, color=True, catch_exceptions=False).output_bytes.decode()
    assert not RAW.search(output)
    return output


def test_writing_in_any_script_is_left_alone():
    text = "Yorùbá ọ̀rọ̀\tمی\u200cخواهم 👩\u200d👧 中文 C:\\votes"
    assert printable(text) == text
    assert printable("one\ntwo\udcff") == r"one\ntwo\udcff"


def test_a_narrow_encoding_loses_nothing():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print("α", file=PrintableStream(stream), flush=True)
    assert stream.buffer.getvalue() == b"\\u03b1\n"


@pytest.mark.parametrize(
    ("argument", "in_cmd", "in_sh"),
    [
        ("votes.csv", "votes.csv", "votes.csv"),
        (r"C:\data\votes.csv", r"C:\data\votes.csv", r"'C:\data\votes.csv'"),
        ("my book", '"my book"', "'my book'"),
        ("Q&A", '"Q&A"', "'Q&A'"),
        ("", '""', "''"),
        ('5" nail', '"5"" nail"', "'5\" nail'"),
        ("my book\\", '"my book\\\\"', "'my book\\'"),
    ],
)
def test_an_argument_is_quoted_for_the_systems_shell(monkeypatch, argument, in_cmd, in_sh):
    for platform, expected in {"win32": in_cmd, "linux": in_sh}.items():
        monkeypatch.setattr(sys, "platform", platform)
        assert shell_quote(argument) == expected


def test_no_message_quotes_for_one_shell_alone():
    sources = {path: path.read_text("utf-8") for path in Path(helpers.__file__).parent.rglob("*.py")}
    posix_only = re.compile(r"shlex\.(quote|join)|--[a-z-]+ '")
    assert [path.name for path, source in sources.items() if posix_only.search(source)] == ["terminal.py"]


def test_names_and_reasons_are_spelled_out():
    votes = simulate(120, annotators=[Annotator()] * 4 + [Annotator(flipped=True)], shortcut=1).votes
    votes = votes.drop(columns="text").assign(annotator=NASTY + votes["annotator"])
    votes.rename(columns={"source": NASTY}).to_json(
        f"{NASTY}.jsonl", orient="records", lines=True, date_format="iso"
    )
    assert f"An outlying annotator: {SPELLED}" in run("report", f"{NASTY}.jsonl", "--out", NASTY)

    rows = Path(NASTY, "parts/test.jsonl").read_text().replace("}", ',"probability":0.5}')
    Path(f"{NASTY}2.jsonl").write_text(rows)
    final = ("final", NASTY, "--predictions", f"{NASTY}2.jsonl")
    assert SPELLED in run(*final)
    assert f"the predictions in {SPELLED}" in run(*final, "--threshold", "0.1")
    assert f"opening 2: {SPELLED}\\nforged" in run(
        *final, "--threshold", "0.1", "--reuse", NASTY + "\nforged"
    )


@pytest.mark.parametrize(
    "command", [one.callback.__name__.replace("_", "-") for one in app.registered_commands]
)
def test_every_commands_usage_error_is_spelled_out(command):
    assert r"x\x1b[2J" in run(command, *[NASTY] * 3, f"--{NASTY}")


def test_a_warning_and_a_crash_on_a_real_terminal():
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
    script = (
        "import sys, warnings\n"
        "from helpers.cli.main import app\n"
        "@app.command()\n"
        "def crash(name: str):\n"
        "    print(name); warnings.warn(name); raise RuntimeError(name)\n"
        "app()"
    )
    screen, terminal = pty.openpty()
    done = subprocess.run([sys.executable, "-c", script, "crash", NASTY], stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert done.returncode == 1
    assert shown.decode().count(SPELLED) == 3
    assert not RAW.search(shown.decode().replace("\r\n", "\n"))
