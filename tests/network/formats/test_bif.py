"""BIF files, beside pyAgrum and live bnlearn."""

import itertools
import random
import string
import subprocess
import warnings

import numpy as np
import pyagrum
import pytest

import pyscore as ps
from pyscore.network import Node, ProbabilityTable
from pyscore.network.tabulation import full_table
from tests.network.formats.models import fitted

PLAIN = """network unknown {
}
variable a {
  type discrete [ 2 ] { no, yes };
}
variable b {
  type discrete [ 2 ] { <5, 5 or more };
}
variable c {
  type discrete [ 2 ] { off, on };
}
probability ( a ) {
  table 0.25, 0.75;
}
probability ( b ) {
  table 0.5, 0.5;
}
probability ( c | a, b ) {
  (no, <5) 0.1, 0.9;
  (yes, <5) 0.3, 0.7;
  (no, 5 or more) 0.2, 0.8;
  (yes, 5 or more) 0.4, 0.6;
}
"""
OLD = """// The form of JavaBayes, in which one table lists it all.
network "Old" { property "url = http://example.org/{x};"; }
variable "a" { type discrete[2] { "no" "yes" }; property "position = (1, 2)" ; }
variable "b" { /* two
levels */ type discrete[2] { "<5" "5 or more" }; }
variable "c" { type discrete[2] { off on }; }
probability ( "c" "a" "b" ) { table .1 .2 .3 .4 .9 .8 .7 6e-1 ; }
probability ( "a" ) { table 0.25 0.75 ; }
probability ( "b" ) { default 0.5 0.5 }
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "m.bif").write_text(text, encoding="utf-8")
        return ps.read_model(tmp_path / "m.bif")

    return read


def tables(model):
    return {node.name: full_table(node, parents).tolist() for node, parents in model.families()}


def pair(name, level):
    first, second = (
        ProbabilityTable.from_values([0.25, 0.75]),
        ProbabilityTable.from_values([[1, 0], [0.5, 0.5]]),
    )
    return ps.Model([Node(name, first, (), [level, "other"]), Node("child", second, [name], ["u", "v"])])


@pytest.mark.parametrize("text", [PLAIN, OLD, PLAIN.replace("(no, <5)", "default"), " ".join(PLAIN.split())])
def test_dialects(read, text):
    model = read(text)
    assert model.levels == (("no", "yes"), ("<5", "5 or more"), ("off", "on"))
    assert tables(model)["a"] == [0.25, 0.75]
    assert tables(model)["c"] == [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]]]


def test_rounded_probabilities_are_scaled_with_a_note(read):
    model = read(PLAIN.replace("0.25, 0.75", "0.33, 0.66"))
    assert tables(model)["a"] == pytest.approx([1 / 3, 2 / 3])
    assert "'a' were scaled" in model.notes[0]


def test_pyagrum_and_we_read_each_other(tmp_path):
    model, path = ps.random_model(12, kind="discrete"), str(tmp_path / "m.bif")
    ps.write_model(model, path)
    assert tables(ps.read_model(path)) == tables(model)
    theirs = pyagrum.loadBN(path)
    for node, parents in model.families():
        members, table = [*parents, node], full_table(node, parents)
        for cell in itertools.product(*map(range, table.shape)):
            labels = {own.name: own.levels[code] for own, code in zip(members, cell, strict=True)}
            assert theirs.cpt(node.name)[labels] == pytest.approx(table[cell], abs=1e-7)
    pyagrum.saveBN(theirs, path)
    rows = model.sample(200)
    assert ps.read_model(path).log_likelihood(rows) == pytest.approx(model.log_likelihood(rows), rel=1e-6)


@pytest.mark.parametrize("kind", ["tables", "probit"])
def test_sparse_tables_and_ordered_levels_are_written_out_in_full(kind, tmp_path):
    model = fitted(kind)
    ps.write_model(model, tmp_path / "m.bif")
    rows = model.sample(2000)
    assert ps.read_model(tmp_path / "m.bif").log_likelihood(rows) == pytest.approx(model.log_likelihood(rows))


WORDS = [f"a{sign}b" for sign in string.punctuation + " \t\né"]
WORDS += [
    "1",
    "-1",
    "1.5",
    "1e3",
    "2e",
    "1a",
    "e1",
    "table",
    "property x",
    "variable",
    "NA",
    " a",
    "a//b",
    "a/*b",
]


def written_words(folder):
    """The awkward names and levels that are written, each with its file and whether a warning came."""
    cases = [case for word in WORDS for case in ((word, "level"), ("name", word))]
    for number, (name, level) in enumerate(cases):
        path = folder / f"{number}.bif"
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                ps.write_model(pair(name, level), path)
            except ps.PyscoreError as error:
                assert "Rename it, or write a .json file" in str(error)
                continue
        yield name, level, path, bool(caught)


def test_a_word_is_refused_or_comes_back_and_pyagrum_takes_it_unless_we_warn(tmp_path):
    cases = list(written_words(tmp_path))
    assert len(cases) > len(WORDS)
    for name, level, path, warned in cases:
        again = ps.read_model(path)
        assert (again.names[0], again.levels[0][0], tables(again)) == (name, level, tables(pair(name, level)))
        if not warned:
            theirs = pyagrum.loadBN(str(path))
            assert theirs.variable(name).labels()[0] == level


@pytest.mark.r
def test_bnlearn_takes_a_word_unless_we_warn_and_never_changes_it(tmp_path):
    cases = list(written_words(tmp_path))
    code = """for (file in commandArgs(TRUE)) writeLines(tryCatch({
      node <- bnlearn::read.bif(file)[[1]]
      paste(node$node, names(node$prob)[1], node$prob[1])
    }, condition = function(error) "refused"))"""
    command = ["Rscript", "-e", code, *(path for _, _, path, _ in cases)]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()
    for (name, level, _, warned), line in zip(cases, lines, strict=True):
        if (name + level).isascii():  # Any other depends on R's locale.
            assert line == f"{name} {level} 0.25" or (warned and line == "refused")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(yes, <5) 0.3, 0.7;", "", r"Line 18, .*no probabilities for \(yes, <5\)"),
        ("(yes, <5)", "(no, <5)", "two rows"),
        ("(yes, <5)", "(yess, <5)", "'a' has no level 'yess'. Did you mean 'yes'"),
        ("(yes, <5)", "(yes)", "one level for each of the 2 parents"),
        ("0.3, 0.7", "0.3, 0.6", "0.3, 0.6 for .* are no probabilities"),
        ("0.3, 0.7", "-0.3, 1.3", "are no probabilities"),
        ("0.3, 0.7", "0,3, 0,7", "must hold 2 numbers"),
        ("0.3, 0.7", "nan, 0.7", "must hold 2 numbers"),
        ("0.3, 0.7;", "0.3, 0.7", "semicolon"),
        ("[ 2 ] { no", "[ 3 ] { no", "Line 3, variable 'a': It declares 3 levels"),
        ("{ no, yes }", "{ no, no }", "List each level once"),
        ("type discrete [ 2 ] { off, on }", "type continuous", "type discrete"),
        ("variable b", "variable a", "declared twice"),
        ("( c | a, b )", "( c | a, d )", "No variable 'd'"),
        ("( b )", "( a )", "has a table already"),
        ("( a ) {\n  table", "( a | c ) {\n  default", "cycle"),
        ("0.75;\n}", "0.75;\n", "Line 12: .* starts no whole"),
    ],
)
def test_damage_is_named(read, old, new, message):
    with pytest.raises(ps.PyscoreError, match=f"m.bif: .*{message}"):
        read(PLAIN.replace(old, new, 1))


def test_a_file_cut_short_or_changed_never_crashes(read):
    for end in range(len(PLAIN) - 2):
        with pytest.raises(ps.PyscoreError):
            read(PLAIN[:end])
    rng = random.Random(0)
    for _ in range(500):
        text = rng.choice([PLAIN, OLD])
        at = rng.randrange(len(text))
        try:
            model = read(text[:at] + rng.choice('(){}[];,|"/* 0a') + text[at + rng.randrange(3) :])
        except ps.PyscoreError:
            continue
        assert np.isfinite(model.log_likelihood(model.sample(2)))


def test_what_bif_cannot_hold_is_refused(read, tmp_path):
    with pytest.raises(ps.PyscoreError, match="cannot hold the continuous 'x1'"):
        ps.write_model(ps.random_model(2, kind="mixed"), tmp_path / "m.bif")
    names = [f"v{at}" for at in range(40)]
    declared = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in names)
    with pytest.raises(ps.PyscoreError, match="too large"):
        read(declared + f"probability ( v0 | {', '.join(names[1:])} ) {{ default 0.5, 0.5; }}")
