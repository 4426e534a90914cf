"""Peak memory on large inputs, each in a process of its own, and the kernels against the machine's limits."""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networks
import numpy as np
import polars as pl
from timing import Figure, ours, timed

import pyscore as ps
from pyscore._work import thread_count


def _measured(*arguments):
    from interfaces import run

    return run(sys.executable, __file__, *arguments).strip()


def memory(seed, quick):
    with tempfile.TemporaryDirectory() as folder:
        first = Path(folder, "0.parquet")
        pl.DataFrame(np.random.default_rng(seed).normal(size=(50, 4_000_000)), orient="col").write_parquet(
            first
        )
        yield Figure("SemBic on Parquet, 4,000,000 × 50", _measured("stream", first), "700 MB")
        if not quick:
            for copy in range(1, 10):
                Path(folder, f"{copy}.parquet").hardlink_to(first)
            yield Figure("The same on a folder of 40,000,000 × 50", _measured("stream", folder), "700 MB")
    yield Figure("fges on 1,000 × 5,000, degree 2", _measured("fges", seed), "2 GB")
    if not quick:
        yield Figure(
            "score_graph without a covariance on 500 × 20,000",
            _measured("wide-score", seed),
            "1 GB",
        )
        yield Figure(
            "The default search and score (fges, ExtendedBic) on that table",
            _measured("wide-learn", seed),
            "1 GB",
        )


def machine_limits(seed, quick):
    threads, random = thread_count(), np.random.default_rng(seed)
    blocks = [np.ones(2**25, np.int64) for _ in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        bandwidth = threads * 2**28 / timed(lambda: list(pool.map(np.max, blocks)))[0]
    square = random.normal(size=(2000, 2000))
    other = square.copy()
    rate = 2 * 2000**3 / timed(lambda: square @ other)[0]
    yield Figure(
        "Memory bandwidth (read) and BLAS rate (dgemm)",
        f"{bandwidth / 1e9:.0f} GB/s, {rate / 1e9:.0f} GFLOP/s",
    )

    for rows, size in ((1_000_000, 50), (50_000, 1000)):
        data = pl.DataFrame(random.normal(size=(size, rows)), orient="col")
        seconds = ours(lambda data=data: ps.SemBic().bind(data))[0]
        reads, flops = 8 * rows * size / seconds, rows * size**2 / seconds
        value = f"{reads / 1e9:.1f} GB/s ({reads / bandwidth:.0%}), "
        value += f"{flops / 1e9:.0f} GFLOP/s ({flops / rate:.0%})"
        yield Figure(f"Covariance of {rows:,} × {size:,}, checks included", value)

    from scoring import fresh_families

    data = networks.discrete("alarm", 1_000_000, seed)[0]
    families = fresh_families(list(data), 2000, seed)
    cells = len(data) * sum(1 + len(parents) for _, parents in families)
    reads = cells / ours(lambda: ps.DiscreteBic().bind(data).local_many(families))[0]
    yield Figure(
        "Counting on alarm, 1,000,000 rows, as if each cell were a byte read",
        f"{reads / 1e9:.0f} GB/s ({reads / bandwidth:.0%})",
    )


CASES = [memory, machine_limits]


def _job(name, argument):
    if name == "stream":
        return lambda: ps.SemBic().bind(argument)
    if name == "fges":
        data = networks.gaussian(5000, 2, 1000, int(argument))[0]
        return lambda: ps.learn(data, ps.SemBic(), "fges")
    data, truth = networks.gaussian(20_000, 2, 500, int(argument))
    if name == "wide-score":
        return lambda: ps.score_graph(data, truth, ps.SemBic(precompute_covariances=False))
    return lambda: ps.learn(data)


if __name__ == "__main__":
    job, start = _job(*sys.argv[1:]), time.perf_counter()
    job()
    # On Linux ru_maxrss starts from the parent's peak, which this does not.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print(f"{peak / 1000:,.0f} MB, {time.perf_counter() - start:.1f} s")
