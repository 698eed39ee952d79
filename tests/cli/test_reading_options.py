"""The reader's options on the command line: the manual's gallery, and the commands that an error prints."""

import inspect
import re
import shlex
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import pytest
import typer
import yaml
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.cli.reading import reads_votes
from helpers.data.reading import read_votes, read_votes_with_account

PAGE = (Path(__file__).parents[2] / "book/manual/reading.md").read_text(encoding="utf-8")
GALLERY = re.findall(r"^\$ (split-decisions .*)\n(.*)", PAGE, re.M)


@pytest.fixture(autouse=True)
def gallery_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"^`([\w.]+)`\n\n```text\n(.*?)```", PAGE, re.M | re.S):
        Path(name).write_text(content, encoding="utf-8")


def run(command):
    return CliRunner().invoke(app, shlex.split(command)[1:])


@pytest.mark.parametrize(("command", "printed"), GALLERY, ids=[command.split()[-1] for command, _ in GALLERY])
def test_the_gallery(command, printed):
    result = run(command)
    assert result.exit_code == 0, result.output
    assert (printed in result.output, "Guess" in result.output) == (True, False)


def test_the_manual_shows_the_whole_account_and_every_option():
    assert "\n".join(read_votes_with_account("votes.csv")[1].describe()) in PAGE
    flags = ["--" + name.replace("_", "-") for name in list(inspect.signature(read_votes).parameters)[1:]]
    assert [flag for flag in flags if not re.search(rf"{flag}\b(?!-)", PAGE)] == []


def test_each_printed_command_works():
    Path("my votes.csv").write_text('id,O\'Neil,"Lee, Ann"\nx,-1,2\ny,2,2\nz,0,0\nw,-1,-1\n')
    result = run(
        "split-decisions report 'my votes.csv' --annotators 'O?Neil,Lee*' --seed 3 --out 'my report'"
    )
    commands = re.findall(r"^  (split-decisions .*)", result.output, re.M)
    assert (result.exit_code, len(commands)) == (1, 3)
    assert commands[0] == (
        "split-decisions report 'my votes.csv' --annotators 'O?Neil,Lee*' --scale=-1..2 "
        "--out 'my report' --seed 3"
    )
    for number, command in enumerate(commands):
        assert run(command.replace("my report", f"report {number}")).exit_code == 0


@pytest.mark.parametrize(
    "content",
    [
        'id,O\'Neil,"Lee, Ann",-Cy,Final say\nx,1,0,1,1\ny,0,0,0,0\n',
        "id,rater,label\n"
        + "".join(f"d{row},ann,{label}\n" for row, label in enumerate(["yes", "no", "so so"] * 2)),
        "id,label\nx,1\nx,0\n",
        "1\t[0, -1, -1]\n2\t[1, 1, 2]\n",
        "rater,item 1,item 2\nann,1,0\nben,1,1\n",
    ],
)
def test_printed_options_survive_the_shell(content):
    """Any command can share the options, and gets its own name and options back."""
    commands = typer.Typer()
    commands.callback()(lambda: None)

    @commands.command()
    @reads_votes
    def count_votes(file: Annotated[Path, typer.Argument()], *, reading: dict[str, Any]) -> None:
        read_votes(file, **reading)

    Path("v.txt").write_text(content)
    error = CliRunner().invoke(commands, ["count-votes", "v.txt"]).exception
    printed = re.findall(r"^  split-decisions (count-votes v\.txt .*)", str(error), re.M)
    assert printed
    assert [CliRunner().invoke(commands, shlex.split(line)).exception for line in printed] == [None] * len(
        printed
    )


def test_the_copy_button_takes_the_command_alone():
    config = yaml.safe_load((Path(__file__).parents[2] / "book/_config.yml").read_text(encoding="utf-8"))
    prompt = config["sphinx"]["config"]["copybutton_prompt_text"]
    blocks = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.S))
    assert re.findall(rf"^(?:{prompt})(.*)", blocks, re.M) == [command for command, _ in GALLERY]


def test_the_recipe_for_hugging_face_keeps_the_published_split():
    class Part:  # as much of a `datasets.Dataset` as the recipe uses
        def __init__(self, ids):
            self.rows = {"id": ids, "post": [f"w{n}" for n in ids], "ratings": [[n % 2, 1, 0] for n in ids]}

        def to_pandas(self):
            return pd.DataFrame(self.rows)

    names = {"parts": {"train": Part(range(30)), "test": Part(range(30, 40))}}
    recipe = re.search(r"```python\n([^`]*load_dataset[^`]*)```", PAGE)[1]
    exec("\n".join(line for line in recipe.splitlines() if "load_dataset" not in line), names)
    assert set(names["split"].test["document"]) == set(map(str, range(30, 40)))


def test_a_second_value_never_replaces_the_first():
    assert "--text is given twice" in run("split-decisions report votes.csv --text a --text b --out o").output
    Path("a.csv").write_text("id,lang\n007,en\n")
    Path("b.csv").write_text("id,topic\n007,rain\n")
    result = run("split-decisions labels votes.csv --join a.csv --join b.csv --out b.csv")
    assert "one of the inputs" in result.output
    result = run("split-decisions labels votes.csv --join a.csv --join b.csv --out labels.csv")
    assert "Metadata: 'source', 'lang', 'topic'." in result.output


def test_the_report_keeps_a_published_split_and_final_takes_an_encoding():
    rows = [(f"é{n}", "test" if n < 10 else "train", n % 2, n % 2) for n in range(50)]
    pd.DataFrame(rows, columns=["id", "fold", "A1", "A2"]).to_csv("v.csv", index=False)
    assert run("split-decisions report v.csv --part fold --out o").exit_code == 0
    test = pd.read_json("o/parts/test.jsonl", lines=True)
    assert set(test["document"]) == {f"é{n}" for n in range(10)}
    test[["document"]].assign(probability=0.4).to_csv("p.csv", index=False, encoding="cp1252")
    assert "--encoding cp1252" in run("split-decisions final o --predictions p.csv").output
    assert run("split-decisions final o --predictions p.csv --encoding cp1252").exit_code == 0
