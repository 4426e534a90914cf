import pickle
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pyarrow import feather

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.table import Dataset, Stream, Table, stream

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_CELLS", 400)
    monkeypatch.setattr(stream, "PART_CELLS", 900)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "x": pl.Series(random.normal(size=300)).scatter([5, 200], None),
            "text": ["b"] * 200 + ["only in a dropped row"] + ["a"] * 98 + ["?"],
            "code": [3] * 299 + [1],
            "late": [0.0] * 280 + [0.5] * 20,
            "enum": pl.Series(["u", "v"] * 150, dtype=pl.Enum(["v", "w", "u"])),
            "w": random.integers(0, 4, 300) / 2,
        }
    )


@pytest.fixture(params=["file", "arrow", "compressed arrow", "folder", "scan", "query"])
def source(request, frame, tmp_path):
    if request.param == "folder":
        frame[:130].write_parquet(tmp_path / "0.parquet")
        frame[130:].select(reversed(frame.columns)).write_parquet(tmp_path / "1.parquet")
        return tmp_path
    if request.param == "arrow":
        frame.write_ipc(tmp_path / "a")
        return tmp_path / "a"
    if request.param == "compressed arrow":
        feather.write_feather(frame.to_arrow(), tmp_path / "a", "lz4", chunksize=40)
        return tmp_path / "a"
    frame.write_parquet(path := tmp_path / "a.parquet", row_group_size=70)
    scan = pl.scan_parquet(path)
    return {"file": path, "scan": scan, "query": scan.filter(pl.col("code") > 0)}[request.param]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"missing": "available"},
        {"weights": "w"},
        *({"weights": np.arange(300) % 3, "weight_kind": kind} for kind in ("frequency", "sampling")),
    ],
)
def test_a_stream_equals_the_table_in_memory(source, frame, options):
    whole = Table(frame, **options).prepare()
    opened = Table(source, **options).prepare(stream=True)
    assert isinstance(opened, Stream)
    chunks = [chunk for part in opened.parts for chunk in pickle.loads(pickle.dumps(part)).chunks()]
    assert len(chunks) > 1
    assert {(chunk.names, chunk.levels) for chunk in chunks} == {(whole.names, whole.levels)}
    assert sum(chunk.rows for chunk in chunks) == pytest.approx(whole.rows)
    assert sum(chunk.dropped for chunk in chunks) == whole.dropped
    collected = Table(source, **options).prepare()
    assert (collected.missing, collected.dropped) == (whole.missing, whole.dropped)
    assert collected.weight_kind == whole.weight_kind
    for field in ("codes", "values", "positions"):
        np.testing.assert_array_equal(getattr(collected, field), getattr(whole, field))
    assert whole.weights is None or collected.weights == pytest.approx(whole.weights)


def test_a_plain_scan_is_cut_into_parts(frame, tmp_path):
    frame.write_parquet(tmp_path / "a.parquet")
    opened = Table(pl.scan_parquet(tmp_path / "a.parquet")).prepare(stream=True)
    assert [part.length for part in opened.parts] == [150, 150]


def test_the_conclusion_warns_or_refuses(source):
    opened = Table(source, missing="drop").prepare(stream=True)
    none = np.zeros(len(opened.names), int)
    assert opened.conclude(300, 0, none) == ()
    with pytest.warns(PyscoreWarning, match="3 of 300"):
        assert "3 of 300" in opened.conclude(297, 3, none)[0]
    with pytest.raises(PyscoreError, match=r"'x' \(2\)"):
        opened.conclude(1, 299, none)


def test_a_small_scan_is_not_streamed(source):
    assert isinstance(Table(source).prepare(columns=["code"], stream=True), Dataset)
    assert Table(source).describe()["missing"].to_list()[0] == 2


def test_a_late_fault_is_named_with_its_row():
    query = pl.LazyFrame({"x": [0.5] * 999 + [np.inf]})
    with pytest.raises(PyscoreError, match=r"'x'.*row 1,000"):
        Table(query).prepare("continuous")


def test_folders_named_for_a_value_give_a_column(frame, tmp_path):
    frame.select("late", "code").write_parquet(tmp_path, partition_by="code")
    assert Table(tmp_path).prepare().levels == (None, ("1", "3"))


def test_files_of_different_types_and_categories_are_joined(tmp_path):
    for at, (number, level) in enumerate([(1, "z"), (2.5, "a")]):
        columns = {"x": [number] * 300, "t": pd.Categorical([level] * 300, ["unused", level])}
        pd.DataFrame(columns).to_parquet(tmp_path / f"{at}.parquet")
    dataset = Table(tmp_path).prepare()
    assert dataset.levels == (None, ("unused", "z", "a"))
    assert (dataset.codes[0, [0, -1]].tolist(), dataset.values[0][[0, -1]].tolist()) == ([1, 2], [1, 2.5])


@pytest.mark.parametrize("rows", [9, 900])
@pytest.mark.parametrize("cell", [[1], {"a": 1}, b"1", date(2024, 1, 2), None])
def test_a_column_that_can_be_no_variable_is_named(tmp_path, cell, rows):
    pl.DataFrame({"odd": [cell] * rows}).write_parquet(tmp_path / "a")
    with pytest.raises(PyscoreError, match="Column 'odd'"):
        Table(tmp_path / "a").prepare()


def test_files_that_disagree_are_refused(frame, tmp_path):
    frame.write_parquet(tmp_path / "0.parquet")
    frame.drop("x").write_parquet(tmp_path / "1.parquet")
    with pytest.raises(PyscoreError, match="'x'"):
        Table(tmp_path)
