"""Tables that stay on disk, reduced here or on a cluster."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from pytest import approx

import pyscore as ps
from pyscore.table import Stream, stream
from tests import reference


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.parametrize("score", [ps.SemBic(), ps.BDeu(), ps.DegenerateGaussianBic(), None], ids=repr)
@pytest.mark.parametrize(("missing", "note"), [("drop", "Dropped 2"), ("em", "Missing values: 2 of")])
def test_a_folder_scores_as_its_rows_do(score, missing, note, client, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_CELLS", 5000)
    random = np.random.default_rng(0)
    graph = reference.random_dag(5, 0.5, random)
    frame = pl.DataFrame(reference.table_for(score or ps.DiscreteBic(), graph, 9000, random))
    # A large mean and a few missing values, which the merging of parts must both survive.
    frame = frame.with_columns(pl.col("v1") + 10**8, frame["v2"].scatter([5, 8000], None))
    for number, part in enumerate(frame.iter_slices(3000)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    assert isinstance(ps.Table(tmp_path).prepare(stream=True), Stream)

    frame, folder, scan = (
        ps.Table(data, missing=missing) for data in (frame, tmp_path, pl.scan_parquet(tmp_path))
    )
    whole, here = ps.score_graph(frame, graph, score), ps.score_graph(folder, graph, score)
    assert here.total == approx(whole.total, rel=1e-12)
    assert note in here.notes[0]
    assert ps.score_graph(scan, graph, score).total == approx(here.total, rel=1e-12)
    with ThreadPoolExecutor(2) as pool:
        for executor in (client, pool):
            there = ps.score_graph(folder, graph, score, executor=executor)
            assert there.total == approx(here.total, rel=1e-14)
            assert note in there.notes[0]
    assert ps.learn(folder, score, executor=client).cpdag == ps.learn(frame, score).cpdag


def test_an_executor_is_never_silently_ignored():
    with pytest.raises(ps.PyscoreError, match="executor"):
        ps.learn(ps.example()[0], executor="dask")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs a limit on address space")
@pytest.mark.parametrize(
    ("call", "limit"),
    [
        ("ps.learn(noise(3, 100_001))", "100,000"),
        ("ps.learn(noise(50, 25), method='exact')", "24"),
        ("ps.learn(noise(50, 21) > 0, method='exact')", "20"),
        ("ps.learn(noise(50, 10_001), method='boss')", "10,000"),
        ("ps.SemBic(precompute_covariances=True).bind(noise(5, 20_001))", "20,000"),
        ("ps.BDeu().bind(ps.Table({'a': np.arange(200_000) % 70_000}, discrete='a'))", "65,534"),
        ("ps.SemBic().bind({'a': np.broadcast_to(0.5, 2**31)})", "2,147,483,647"),
    ],
)
def test_a_limit_is_refused_within_two_gigabytes(call, limit):
    code = (
        "import resource, numpy as np, pyscore as ps\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))\n"
        "noise = lambda *shape: np.random.default_rng(0).normal(size=shape)\n"
        f"{call}"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "PyscoreError" in (last := done.stderr.splitlines()[-1])
    assert limit in last
