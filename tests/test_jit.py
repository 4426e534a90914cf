import os
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numba
import pytest

import pyscore as ps
from pyscore import _jit, _numba
from pyscore.scores.base import Binding
from tests import ROOT


def test_kernels_made_by_many_threads_share_one_cache_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, interval = numba.config.CACHE_DIR, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            folders = set(pool.map(lambda _: _jit.kernel(_jit.scramble)._cache.cache_path, range(400)))
    finally:
        sys.setswitchinterval(interval)
    (folder,) = folders
    assert folder.startswith(_numba.cache_folder())
    assert (numba.config.CACHE_DIR, list(tmp_path.iterdir())) == (before, [])


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


ONE_KERNEL = """
import errno, fcntl
def refuse(*_):
    raise OSError(errno.ENOLCK, "No locks available")
fcntl.flock = fcntl.lockf = refuse
from pyscore import _jit
print(_jit.kernel(_jit.scramble)(1))
"""


def test_the_cache_needs_no_lock_and_replaces_damaged_files(tmp_path):
    def compiles():
        done = python(ONE_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
        assert int(done.stdout) == _jit.kernel(_jit.scramble, stored=False)(1)
        return "compiling" in done.stderr

    assert compiles()
    (file,) = [path for path in tmp_path.rglob("*") if path.is_file()]
    whole = file.read_bytes()
    half = len(whole) // 2
    for damaged in (b"", whole[:half], whole[:half] + bytes(500) + whole[half + 500 :]):
        file.write_bytes(damaged)
        assert compiles()
    assert not compiles()


def test_code_with_bounds_checks_is_cached_apart(tmp_path):
    for checked in "01":
        done = python(ONE_KERNEL, NUMBA_CACHE_DIR=str(tmp_path), NUMBA_BOUNDSCHECK=checked)
        assert "compiling" in done.stderr
    with pytest.raises(AssertionError, match="IndexError"):
        python(
            f"{ONE_KERNEL}import numpy; _jit.kernel(lambda a: a[1], stored=False)(numpy.ones(1))",
            NUMBA_BOUNDSCHECK="1",
        )


def test_other_namedtuples_keep_their_fields():
    record = namedtuple("Record", "terms row fill")(1, 2.5, 4)
    assert numba.njit(lambda one: one.terms + one.row + one.fill)(record) == 7.5


@pytest.fixture
def own_scores():
    before = dict(ps.SCORES)
    yield
    ps.SCORES.clear()
    ps.SCORES.update(before)


def test_a_score_and_its_kernels_can_be_edited_and_defined_again(own_scores):
    def define(inner, outer):
        @_jit.with_methods
        class Part(NamedTuple):
            value: float

            def doubled(self):
                return inner * self.value

        @_jit.with_methods
        class Kernel(NamedTuple):
            part: Part

            def terms(self, node, parents):
                return self.part.doubled() + outer, 0.0, 0.0, 0.0, False

        class Mine(ps.Score):
            name, reading = "mine", "mixed"

            def prepare(self, statistics):
                return Binding(lambda _: Kernel(Part(1.0)), 1e-6)

        return ps.make_score("mine").bind({"a": [0.5, 1.5]}).local("a")

    assert [define(1, 10), define(1, 20), define(2, 20)] == [11, 21, 22]


@pytest.mark.parametrize("name", ["bdeu", "BDeu", "bde", "sem_bic-score"])
def test_a_built_in_name_cannot_be_taken(name, own_scores):
    with pytest.raises(ps.PyscoreError, match="belongs to the built-in"):
        type("Mine", (ps.Score,), {"name": name})
    assert ps.SCORES["bdeu"] is ps.BDeu


SMALL_JOBS = """
import numpy as np, pyscore as ps
from tests import reference
def show(found):  # Compiled sums round differently, which may pick another DAG of the same class.
    print(sorted(found.cpdag.arcs()), round(found.total, 6))
for kind in ps.SCORES.values():
    random = np.random.default_rng(0)
    data = reference.table_for(kind(), reference.random_dag(4, 0.7, random), 80, random)
    for method in ["exact", "boss", "grasp", "tabu"] + ["fges"] * kind.equivalent:
        show(ps.learn(data, kind(), method))
data = reference.gaussian(reference.random_dag(4, 0.7, random), 80, random)
show(ps.learn(data, ps.CustomScore(ps.SemBic().bind(data).local), "fges"))
print(sorted(ps.learn(data, ps.SemBic(rule="nandy", singularity_lambda=1), "fges").cpdag.arcs()))
"""


def test_plain_python_finds_the_same_graphs():
    plain = python(
        SMALL_JOBS, NUMBA_DISABLE_JIT="1", PYTHONPATH=str(ROOT), PYTHONWARNINGS="error::RuntimeWarning"
    )
    assert "('v1', 'v3')" in plain.stdout
    assert "compiling" not in plain.stderr
    assert plain.stdout == python(SMALL_JOBS, PYTHONPATH=str(ROOT)).stdout
