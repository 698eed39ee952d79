"""`split-decisions report` and `final`, as a user types them."""

import inspect
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers import load_sample, simulate, split_votes
from helpers.cli.main import app
from helpers.data.downloads import data_folder
from helpers.data.reading import read_votes_with_account


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)


def content():
    return json.loads(Path("out/report.json").read_bytes())


def real(name):
    return shlex.quote(str(data_folder() / name))


def test_the_sample_from_report_to_a_refused_second_look():
    result = run("report --sample --out out")
    assert result.exit_code == 0
    assert "The test set is sealed" in result.stdout
    assert "Fitting the baseline" in result.stderr
    parts = pd.read_csv("out/split.csv", dtype=str).query("part == 'test'")
    assert set(parts["document"]) == set(split_votes(load_sample()).test["document"].astype(str))

    assert "opened once" in run("final out").stdout
    assert "replayed" in run("final out").stdout
    parts.assign(probability=0.5).to_csv("mine.csv", index=False)
    second = run("final out --predictions mine.csv")
    assert (second.exit_code, second.stdout) == (1, "")
    assert "REUSED" in run("final out --predictions mine.csv --threshold 0.4 --reuse 'a check'").stdout
    assert [one["model"] for one in content()["final"]] == [
        "the frozen baseline",
        "the predictions in mine.csv",
    ]


def test_every_reading_option_is_offered():
    options = list(inspect.signature(read_votes_with_account).parameters)[1:]
    offered = run("report --help").stdout
    assert not [name for name in options if f"--{name.replace('_', '-')} " not in offered]


def test_options_reach_the_reader_and_the_split():
    votes = simulate(45).votes.drop(columns="text").rename(columns={"annotator": "who", "label": "stars"})
    votes = votes.assign(stars=votes["stars"] * 3 + 1 + votes.index % 2, chat=votes.index // 9)
    votes[:60].to_csv("one.csv", index=False, encoding="utf-16")
    votes[59:].to_csv("two.csv", index=False, encoding="utf-16")
    result = run(
        "report one.csv two.csv --annotator who --label stars --positive 4 --positive 5 --negative 2 "
        "--group chat --time time --repeats last --encoding utf-16 --out out"
    )
    assert "Dropped 1 repeated vote." in result.stdout
    assert "No baselines: The votes have no text" in result.stdout
    assert content()["positive_rate"] == pytest.approx((votes["stars"] > 3).mean())
    assert content()["split"]["seed"] is None
    assert sum(part["groups"] for part in content()["split"]["parts"].values()) == 15


def test_a_scale_from_the_file_to_a_column_per_class():
    rows = [(n, who, (n + (who == "C" and n % 7 == 0)) % 3 - 1) for n in range(60) for who in "ABC"]
    pd.DataFrame(rows, columns=["document", "annotator", "label"]).to_csv("votes.csv", index=False)
    assert (
        "A scale from -1 to 1. Krippendorff's alpha (ordinal): 0."
        in run("report votes.csv --scale=-1..1 --out out").stdout
    )
    test = pd.read_json("out/parts/test.jsonl", lines=True)
    test.assign(**{"1": 0.2, "-1": 0.5, "0": 0.3}).to_csv("mine.csv", index=False)
    assert "--threshold is for two classes" in run("final out --predictions mine.csv --threshold 0.5").stderr
    assert "ranked_probability_score" in run("final out --predictions mine.csv").stdout


def test_a_guess_is_repeated_under_the_findings():
    Path("votes.csv").write_text("id,Ada,Bola\n1,yes,no\n2,no,no\n3,yes,yes\n", encoding="utf-8")
    guess = run("report votes.csv --out out").stdout.splitlines()[-2]
    assert guess.startswith("This rests on a guess.")
    assert guess.endswith("pass --annotators Ada,Bola.")
    assert "guess" not in run("report votes.csv --annotators Ada,Bola --out confirmed").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("report --out out", "Name a file"),
        ("report votes.csv --sample --out out", "not both"),
        ("report --sample --group source --out out", "--group says how to read a file"),
        ("report nowhere.csv --out out", "Cannot open"),
        ("report votes.csv --out out", "row 4"),
        ("report votes.csv --repeats all --out out", "Choose error, first or last"),
        ("final out", "holds no sealed test set"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(command, message):
    Path("votes.csv").write_text("id,A1,A2\n1,yes,no\n2,no,no\n3,yse,yes\n", encoding="utf-8")
    result = run(command)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not Path("out").exists()


@pytest.mark.needs("yorsarc")
def test_yorsarc():
    options = "--text statement --document S/N --annotators A1,A2,A3 --positive sarcastic"
    run(f"report {real('yoruba_sarcasm_data_annotation.csv')} {options} --out out")
    assert run("final out").exit_code == 0
    agreement = content()["agreement"]
    assert [round(pair["kappa"], 4) for pair in agreement["pairs"]] == [0.8743, 0.7539, 0.6732]
    assert (round(agreement["fleiss_kappa"], 4), agreement["unanimous"]) == (0.766, 363)
    assert round(content()["krippendorff_alpha"], 4) == 0.7662
    # On so few held-out documents, the baseline's lead over the source is not clear.
    assert {one["kind"] for one in content()["findings"]} == {
        *("shortcut", "outlying_annotator", "duplicates", "rule_matches_baseline", "weak_final")
    }


@pytest.mark.slow
@pytest.mark.needs("convabuse")
def test_convabuse():
    run(
        f"report {real('ConvAbuseEMNLPfull.csv')} --document conv_id,prev_agent,prev_user,agent,user "
        "--text user --label is_abuse.-1,is_abuse.-2,is_abuse.-3 --group conv_id --repeats last --out out"
    )
    assert [content()[key] for key in ("documents", "annotators", "votes")] == [4185, 8, 12411]
    assert round(content()["krippendorff_alpha"], 4) == 0.6523
    assert not any(content()["split"]["leaks"].values())
    assert {"repeated_texts", "uneven_parts"} <= {one["kind"] for one in content()["findings"]}
