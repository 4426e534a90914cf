"""Our own model files."""

import json
import random

import numpy as np
import pytest

import pyscore as ps
from pyscore.network import Line, LinearGaussian, Node, ProbabilityTable
from tests import ROOT
from tests.network.formats.models import FITS, fitted

pytestmark = pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")

STORED = ROOT / "tests" / "data" / "models"
"""Files as each version wrote them. They are never written again: a new version adds its own."""
EXPECTED = [json.loads(line) for line in (STORED / "expected.jsonl").read_text().splitlines()]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "m.json").write_text(text, encoding="utf-8")
        return ps.read_model(tmp_path / "m.json")

    return read


@pytest.mark.parametrize("kind", FITS)
def test_every_kind_comes_back_to_the_last_bit(kind, tmp_path):
    model = fitted(kind)
    ps.write_model(model, tmp_path / "m.json.gz")
    again, rows = ps.read_model(tmp_path / "m.json.gz"), model.sample(50)
    assert again.to_dict() == model.to_dict()
    assert again.sample(50).equals(rows)
    assert again.log_likelihood(rows) == model.log_likelihood(rows)
    if kind == "tables":
        new = rows.head(3).with_columns(e=np.array(["new", "low", "top"]))
        assert again.log_likelihood(new) == model.log_likelihood(new) > -np.inf


@pytest.mark.parametrize("stored", EXPECTED, ids=lambda stored: stored["file"])
def test_stored_files_keep_their_meaning(stored):
    model = ps.read_model(STORED / stored["file"])
    assert model.log_likelihood(stored["rows"]) == pytest.approx(stored["log_likelihood"], rel=1e-12)


def test_any_text_is_a_name_or_a_level(tmp_path):
    words = ['"a" \\ ,;{}', " 年齢\n", "__import__('os')", "\x00"]
    model = ps.Model([Node(word, ProbabilityTable.from_values([0.25] * 4), (), words) for word in words])
    ps.write_model(model, tmp_path / "m.json")
    again = ps.read_model(tmp_path / "m.json")
    assert (again.names, again.levels) == (model.names, model.levels)


@pytest.mark.parametrize(
    ("kind", "old", "new", "message"),
    [
        ("gaussian", '"version": 1', '"version": 2, "more": []', "format version 2.*Upgrade pyscore"),
        ("gaussian", '"version": 1,', "", "version is missing"),
        ("gaussian", "pyscore model", "other", "no model file"),
        ("gaussian", '"variance": ', '"variance": -', r"nodes\[0\].distribution.line.variance"),
        ("gaussian", '"height": ', '"height": 1e999, "x": ', "out of range"),
        ("gaussian", '"centre"', '"center"', "unknown field `center`"),
        ("gaussian", '"gaussian"', '"os.system"', "Invalid value 'os.system'"),
        ("gaussian", '"parents": ["c"]', '"parents": ["z"]', "Node 'd': Its parent 'z' is no node"),
        ("gaussian", '"parents": ["c"]', '"parents": ["e"]', "cycle"),
        ("gaussian", '"parents": ["c"]', '"parents": ["c", "a"]', "does not have the shape"),
        ("gaussian", '{"name": "c"', '{"name" "c"', "in line 4"),
        ("tables", '"probabilities": [[', '"probabilities": [[0.1, ', "Node 'a': Each row .* needs 3"),
        ("tables", '"probabilities": [[0', '"probabilities": [[1', "are no probabilities"),
        ("tables", '"mid"', '"low"', "a level twice"),
        ("ranks", '"values": [', '"values": [99, ', "a score for each value"),
        ("spline", '"knots": [', '"knots": [99, ', "must rise"),
    ],
)
def test_damage_is_named(read, kind, old, new, message):
    text = (STORED / f"1-{kind}.json").read_text()
    assert old in text
    with pytest.raises(ps.PyscoreError, match=f"m.json: .*{message}"):
        read(text.replace(old, new, 1))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("kind", FITS)
def test_a_changed_file_is_refused_or_gives_a_model_that_works(read, kind):
    text, rng = (STORED / f"1-{kind}.json").read_text(), random.Random(0)
    for _ in range(100):
        file = json.loads(text)
        holder, key = rng.choice(
            [(own, key) for own, key in places(file) if key in (0, 1) or type(key) is str]
        )
        holder[key] = rng.choice([None, 0, 7, "a", [], [1], [[]], {}, "deleted"])
        if holder[key] == "deleted":
            del holder[key]
        try:
            model = read(json.dumps(file))
        except ps.PyscoreError:
            continue
        assert len(model.sample(5)) == 5
        assert "Parameters" in model.text()
    for end in range(0, len(text) - 2, 97):
        with pytest.raises(ps.PyscoreError, match=r"truncated|empty|malformed"):
            read(text[:end])


def test_what_cannot_be_written_leaves_the_old_file(tmp_path):
    (path := tmp_path / "m.json").write_text("old")
    with pytest.raises(ps.PyscoreError, match="cannot hold the node 'x'"):
        ps.write_model(ps.Model([Node("x", LinearGaussian(Line(np.inf, [], 1)))]), path)
    with pytest.raises(ps.PyscoreError, match="A Graph is not a model"):
        ps.write_model(ps.Graph(), path)
    with pytest.raises(ps.PyscoreError, match=r"End it in \.json or \.bif"):
        ps.write_model(ps.random_model(2), tmp_path / "m.pickle")
    assert path.read_text() == "old"
