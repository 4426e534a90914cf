"""Threads, executors, stopping, displays and the commands."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from scipy import special
from threadpoolctl import threadpool_info

import pyscore as ps
from pyscore._work import Cancelled, cancelled_by, serial_blas
from pyscore.cli import main
from pyscore.validation.tasks import run_tasks
from tests.validation.tables import AS_TYPED, DAG, KINDS, table


def results(data, executor=None):
    return [
        ps.cross_validate(data, DAG, folds=3, repeats=2, executor=executor),
        ps.cross_validate(data, method="hc", folds=3, executor=executor),
        ps.bootstrap(data, None, "hc", 6, executor=executor),
        ps.tune(data, method="hc", folds=2, penalty_discount=[1, 4, 9], executor=executor),
    ]


def answers(executor=None):
    return [result.to_dict() for kind in KINDS for result in results(table(kind), executor)]


@pytest.fixture(scope="module")
def local():
    return answers()


@pytest.fixture
def client():
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "processes": True, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, **options) as cluster, distributed.Client(cluster) as client:
        yield client


class Traveller:
    """Shared data that leaves a mark in a folder each time a process unpacks it."""

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        vars(self).update(state)
        Path(self.folder, f"{os.getpid()}-{time.time_ns()}").touch()


def process_id(item, shared):
    time.sleep(0.02)
    return os.getpid()


def assert_sent_once_a_worker(executor, folder):
    workers, _ = run_tasks("", "", process_id, range(30), Traveller(folder), executor)
    marks = [int(path.name.partition("-")[0]) for path in folder.iterdir()]
    assert all(marks.count(worker) == 1 for worker in workers)


@pytest.mark.parametrize("threads", ["1", "9"])
def test_the_thread_count_changes_nothing(local, monkeypatch, threads):
    monkeypatch.setenv("PYSCORE_THREADS", threads)
    assert answers() == local


def test_blas_is_held_to_one_thread_from_any_thread():
    def counts():
        return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}

    def limited():
        with serial_blas():
            return counts()

    before = counts()
    with ThreadPoolExecutor(1) as pool:
        assert 1 in limited() and 1 in pool.submit(limited).result()
    assert counts() == before


def test_standard_executors(local, tmp_path):
    with ThreadPoolExecutor(2) as threads:
        assert answers(threads) == local
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert answers(processes) == local
        assert_sent_once_a_worker(processes, tmp_path)


def test_an_executor_whose_workers_cannot_see_our_files(local):
    class Remote:
        def submit(self, function, *arguments):
            return pool.submit(
                function, *(one / "elsewhere" if isinstance(one, Path) else one for one in arguments)
            )

    with ThreadPoolExecutor(2) as pool:
        assert answers(Remote()) == local


def test_a_dask_cluster_whose_workers_are_killed_midway(local, client, tmp_path):
    assert answers(client) == local
    assert_sent_once_a_worker(client, tmp_path)
    data = table("gaussian")
    expected = ps.bootstrap(data, None, "hc", 120).edge_rows
    for victims in 1, 2:  # With both gone, so is every copy of the data.
        client.wait_for_workers(2)
        workers, submit, sent = list(client.run(os.getpid).values()), client.submit, []

        def submit_and_kill(*arguments, doomed=workers[:victims], submit=submit, sent=sent):
            sent.append(submit(*arguments))
            if len(sent) == 60:
                sent[10].result()
                for worker in doomed:
                    os.kill(worker, signal.SIGKILL)
            return sent[-1]

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(client, "submit", submit_and_kill)
            assert ps.bootstrap(data, None, "hc", 120, executor=client).edge_rows == expected
        client.wait_for_workers(2)
        assert len(set(workers) - set(client.run(os.getpid).values())) == victims


def test_cancelling():
    event = threading.Event()
    threading.Timer(0.2, event.set).start()
    with cancelled_by(event), pytest.raises(Cancelled):
        ps.bootstrap(table("gaussian"), None, "hc", 10**6)


def test_ctrl_c():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        ps.bootstrap(table("gaussian"), None, "hc", 10**6)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_ctrl_c_stops_a_logistic_fit_at_its_next_step(monkeypatch):
    interrupted, steps, log_softmax = threading.Event(), [], special.log_softmax

    def step(*arguments, **options):
        steps.append(threading.current_thread())
        if len(steps) == 1:
            os.kill(os.getpid(), signal.SIGINT)
        interrupted.wait(30)
        return log_softmax(*arguments, **options)

    monkeypatch.setenv("PYSCORE_THREADS", "1")
    monkeypatch.setattr(special, "log_softmax", step)
    with pytest.raises(KeyboardInterrupt):
        ps.cross_validate(table("mixed"), DAG, AS_TYPED)
    interrupted.set()
    steps[0].join(30)
    assert len(steps) == 1


@pytest.mark.parametrize("validate", [ps.bootstrap, ps.cross_validate, ps.tune])
def test_exact_relations_are_named_as_by_learn(validate):
    data = table("gaussian").with_columns(later=pl.col("a") + 1)
    with pytest.warns(ps.SingularityWarning):
        result = validate(data, method="hc")
    assert any(
        "exact linear function of 'a'" in note or "function of 'later'" in note for note in result.notes
    )


def test_nothing_is_imported_before_it_is_needed():
    code = """
import sys, numpy as np, pyscore as ps
data = np.random.default_rng(0).normal(size=(50, 3))
graph = ps.learn(data, method="hc").dag
results = [ps.fit(data, graph), ps.cross_validate(data, graph), ps.bootstrap(data, None, "hc", 3)]
for result in *results, ps.tune(data, method="hc"):
    result.to_dict(), result.text()
assert not {"polars", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("kind", KINDS)
def test_displays_and_plots_take_any_name(kind):
    data = table(kind).rename({"e": r"$\oops{$ <b>"})
    graph = ps.learn(data, method="hc").dag
    for result in (
        ps.fit(data, graph),
        ps.fit(data, ps.Graph(nodes=data.columns)),
        ps.cross_validate(data, graph, holdout=0.2),
        ps.bootstrap(data, None, "hc", 5),
        ps.bootstrap(data, None, "hc", 5, max_parents=0),
        ps.tune(data, method="hc", folds=2, penalty_discount=[1, 2], structure_prior=[0, 1]),
    ):
        assert "$ <b>" not in result._repr_html_() and "nan" not in repr(result)
        json.dumps(result.to_dict(), allow_nan=False)
        figure = Figure()
        assert result.plot(figure.add_subplot()).get_title()
        figure.draw_without_rendering()


def test_the_commands_print_what_the_functions_give(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    data = table("gaussian")
    data.write_csv("data.csv")
    ps.write_graph(DAG, "true.dot")
    resampled = ps.bootstrap(data, ps.SemBic(1), "hc", 9, scheme="bnlearn", seed=3)
    tuned = ps.tune(data, ps.SemBic(structure_prior=1), method="hc", folds=3, penalty_discount=[1, 8])
    for command, result in {
        "fit data.csv true.dot --prior-size 0": ps.fit(data, DAG, 0),
        "cv data.csv true.dot --holdout 40 --repeats 2": ps.cross_validate(data, DAG, holdout=40, repeats=2),
        "cv data.csv --method hc --max-parents 1 --plot cv.png": ps.cross_validate(
            data, method="hc", max_parents=1
        ),
        "bootstrap data.csv --score sem-bic --penalty-discount 1 --method hc --resamples 9 --scheme bnlearn "
        "--seed 3 --threshold 0.9 --output consensus.txt": resampled,
        "tune data.csv --score sem-bic --penalty-discount 1 8 --structure-prior 1 --method hc --folds 3 "
        "--output best.dot": tuned,
    }.items():
        assert main([*command.split(), "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(result.to_dict()))
    assert ps.read_graph("consensus.txt") == resampled.consensus(0.9)
    assert ps.read_graph("best.dot") == tuned.graph
    assert np.fromfile("cv.png", "S4", 1)[0] == b"\x89PNG"
    for command in (
        "cv data.csv true.dot --max-parents 3",
        "bootstrap data.csv --threshold 0.5",
        "tune data.csv --plot a.xyz",
    ):
        assert main(command.split()) == 1
        assert capsys.readouterr().err.startswith("pyscore: error:")
