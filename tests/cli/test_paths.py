import os
import subprocess
import sys
from pathlib import Path

import pytest

import pyscore as ps
from pyscore.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("parts").mkdir()
    data = ps.example(50)[0]
    data.write_csv("d.csv")
    data.write_parquet("parts/0.parquet")
    Path("k.txt").write_text("/knowledge\n")
    Path("g.svg").write_text("[rain][warmth|rain]")
    Path("soft.csv").symlink_to("d.csv")
    Path("hard.csv").hardlink_to("d.csv")
    Path("part.csv").symlink_to("parts/0.parquet")
    Path("fields.csv").write_text("mine")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        *((f"{name} d.csv --output d.csv", "overwrite d.csv") for name in ("learn", "bootstrap", "tune")),
        *((f"learn d.csv --output {name}", "overwrite") for name in ("soft.csv", "hard.csv", "~/d.csv")),
        ("learn ~/soft.csv --output parts/../d.csv", "overwrite"),
        ("bootstrap d.csv --knowledge k.txt --output k.txt", "overwrite k.txt"),
        ("learn d.csv --method hc --start g.svg --output g.svg", "overwrite g.svg"),
        ("fit d.csv g.svg --plot g.svg", "--plot would overwrite"),
        ("cv d.csv g.svg --plot g.svg", "--plot would overwrite"),
        ("tune d.csv --output new.svg --plot ./new.svg", "overwrite new.svg"),
        ("learn parts --output part.csv", "overwrite parts"),
        ("learn parts --format dot --output parts/1.parquet", "overwrite parts"),
        ("demo --save ~", "exists"),
        ("learn absent.csv --output nowhere/g.txt", "Cannot write 'nowhere/g.txt'"),
        ("bootstrap absent.csv --plot d.csv/g.png", "Cannot write"),
        ("learn absent.csv --format dot --output parts", "folder"),
    ],
)
def test_a_harmful_or_hopeless_output_is_refused_at_once(capsys, command, message):
    before = contents()
    assert main(command.split()) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, contents()) == ("", before)


def test_a_plot_replaces_a_file_whole():
    Path("p.png").touch(0o600)
    Path("old.png").hardlink_to("p.png")
    assert main(["fit", "d.csv", "g.svg", "--plot", "p.png"]) == 0
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert (Path("p.png").stat().st_mode & 0o777, Path("old.png").read_bytes()) == (0o600, b"")


def run(arguments, **options):
    return subprocess.run([sys.executable, "-m", "pyscore", *arguments], stderr=subprocess.PIPE, **options)


def test_a_reader_that_stops_early_does_not_cost_the_output():
    reading, writing = os.pipe()
    os.close(reading)
    run(
        ["learn", "d.csv", "--output", "found.dot"],
        stdout=writing,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
    )
    os.close(writing)
    assert ps.read_graph("found.dot") == ps.learn("d.csv").graph


def test_help_needs_no_unicode():
    done = run(["learn", "--help"], stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stdout[:6]) == (0, b"usage:")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("arguments", [["describe", "d.csv"], ["learn", "--help"]])
def test_a_full_disk_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        done = run(arguments, stdout=full)
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, line.startswith("pyscore: error:"), "space" in line) == (1, True, True)
