import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyscore.cli import main
from pyscore.errors import PyscoreError
from pyscore.table import Factor, Stream, Table, stream

GRADES = ["low", "mid", "high"]
FRAME = pd.DataFrame(
    {
        "grade": pd.Categorical(["high", "low", "high"] * 40, GRADES, ordered=True),
        "rank": pd.Categorical([3, 1, 2] * 40, ordered=True),
        "factor": pd.Categorical(["high", "low", "mid"] * 40, GRADES),
        "text": ["b", "a", "b"] * 40,
        "flag": [True, False, True] * 40,
        "whole": [10, 2, 7] * 40,
        "code": [10, 2, 7] * 40,
        "dose": np.arange(120)[::-1] / 4,
        "x": np.arange(120) / 7,
    }
)


@pytest.mark.parametrize("form", ["frame", "file", "stream", "collected stream"])
def test_each_column_has_its_order_from_any_source(form, tmp_path, monkeypatch):
    FRAME.to_parquet(tmp_path / "a")
    if "stream" in form:
        monkeypatch.setattr(stream, "CHUNK_CELLS", 200)
    table = Table(FRAME if form == "frame" else tmp_path / "a", discrete="code", ordinal="dose")
    read = table.prepare(stream=form == "stream")
    assert isinstance(read, Stream) == (form == "stream")
    order = ("ordinal", "ordinal", "none", "none", "none", "undecided", "none", "ordinal", "none")
    for each in [read, *(read.parts[0].chunks() if form == "stream" else ())]:
        assert each.order == order
        assert each.declared == tuple(name in ("code", "dose") for name in FRAME)
        assert (each.levels[0], each.levels[7][:3]) == (tuple(GRADES), ("0", "0.25", "0.5"))
    assert [kind == "ordinal" for kind in table.describe()["kind"]] == [one == "ordinal" for one in order]


def test_an_enum_is_undecided_until_it_is_declared(tmp_path):
    frame = pl.DataFrame({"a": pl.Series(["high", "low"], dtype=pl.Enum(GRADES))})
    frame.write_parquet(tmp_path / "a")
    for data in (frame, frame.lazy(), tmp_path / "a"):
        read = [Table(data, **kind).prepare() for kind in ({}, {"ordinal": "a"}, {"discrete": "a"})]
        assert [each.order for each in read] == [("undecided",), ("ordinal",), ("none",)]
        assert {each.levels for each in read} == {(tuple(GRADES),)}


@pytest.mark.parametrize(
    "cells", [[10, 2, None], ["10", "2", "NA"], Factor(np.array([0, 1, -1]), ["10", "2"])]
)
def test_declared_numbers_rise_and_stay_numbers_to_a_score_that_needs_them(cells):
    table = Table({"a": cells}, ordinal="a", missing="available")
    for reading in ("mixed", "discrete"):
        read = table.prepare(reading)
        assert (read.levels, read.codes.tolist(), read.order) == ((("2", "10"),), [[1, 0, 2]], ("ordinal",))
    np.testing.assert_array_equal(table.prepare("continuous").values, [[10, 2, np.nan]])


@pytest.mark.filterwarnings("ignore:Dropped")
def test_the_order_outlasts_dropped_rows_and_resampling():
    data = {"a": [1, 2, 3], "b": Factor(np.array([0, 1, -1]), GRADES, ordered=True)}
    assert Table(data).prepare().take(np.array([0]), np.array([2])).order == ("undecided", "ordinal")


@pytest.mark.parametrize("name", ["text", "factor"])
def test_words_need_a_known_order(name):
    with pytest.raises(PyscoreError, match=f"'{name}' is declared ordinal.*ordered categorical"):
        Table(FRAME, ordinal=name).prepare()


def test_a_column_has_one_declared_kind():
    with pytest.raises(PyscoreError, match="Both discrete= and ordinal="):
        Table(FRAME, discrete="code", ordinal="code")
    assert Table(Table(FRAME, ordinal="code"), continuous="code").prepare(columns=["code"]).levels == (None,)


def test_the_command_line_declares_it(tmp_path, capsys):
    FRAME[["dose", "x"]].to_csv(tmp_path / "a.csv", index=False)
    assert main(["describe", str(tmp_path / "a.csv"), "--ordinal", "dose"]) == 0
    assert ["dose", "ordinal", "120"] in [line.split()[:3] for line in capsys.readouterr().out.splitlines()]
