"""A forked worker, of multiprocessing or of R's mclapply, has none of its parent's threads."""

import multiprocessing
import os

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.table import scans, stream

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:Dropped", "ignore:.*fork"),
]
GRAPH = ps.Graph([("text", "x"), ("enum", "flag"), ("category", "code")])


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    words = pl.Series(random.choice(["a", "b", "c"], 30_000)).scatter([3], None)
    half = pl.DataFrame(
        {
            "x": random.normal(size=30_000),
            "text": words,
            "enum": words.cast(pl.Enum(["a", "b", "c"])).shuffle(1),
            "category": words.cast(pl.Categorical).shuffle(2),
            "flag": (words == "a").shuffle(3),
            "code": pl.Series(random.integers(0, 3, 30_000)).scatter([7], None),
        }
    )
    return pl.concat([half, half], rechunk=False)


def in_a_child(function):
    """What a function returns or refuses with, in a forked child."""
    context = multiprocessing.get_context("fork")
    answers, sender = context.Pipe()

    def run():
        try:
            sender.send(function())
        except ps.PyscoreError as error:
            sender.send(str(error))

    child = context.Process(target=run)
    child.start()
    try:
        assert answers.poll(120), "The child hangs."
        return answers.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.parametrize("chunk_cells", [stream.CHUNK_CELLS, 50_000])
@pytest.mark.parametrize("writer", ["write_csv", "write_parquet", "write_ipc"])
def test_a_file_gives_the_same_total(frame, tmp_path, monkeypatch, writer, chunk_cells):
    monkeypatch.setattr(stream, "CHUNK_CELLS", chunk_cells)
    getattr(frame, writer)(tmp_path / "a")

    def total():
        return ps.score_graph(tmp_path / "a", GRAPH).total

    assert total() == in_a_child(total) == pytest.approx(ps.score_graph(frame, GRAPH).total)


def test_polars_frames_are_read_and_made(frame):
    def frames():
        scored, model = ps.score_graph(frame, GRAPH), ps.fit(frame, GRAPH)
        made = [scored.nodes, scored.edges, model.nodes, model.sample(9000), ps.Table(frame).describe()]
        return [table.rows() for table in [*made, ps.example()[0]]]

    assert frames() == in_a_child(frames)


def test_a_lazy_frame_is_refused_with_a_remedy(frame, monkeypatch):
    monkeypatch.setattr(scans, "_PATIENCE", 0.1)
    frame.lazy().sort("x").collect()
    assert "forked process" in in_a_child(lambda: ps.Table(frame.lazy()).names)
