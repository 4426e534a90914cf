"""Hill climbing against live bnlearn."""

import subprocess

import pytest

import pyscore as ps

pytestmark = pytest.mark.r

SCRIPT = """
library(bnlearn)
set.seed(1)
for (name in c("learning.test", "asia", "insurance", "alarm", "hailfinder")) for (rows in c(500, 5000)) {
  d <- droplevels(get(name)[sample(5000, rows), sample(ncol(get(name)))])
  d <- d[sapply(d, nlevels) > 1]
  d[] <- lapply(d, function(x) factor(paste0("s", as.integer(x))))
  start <- random.graph(names(d), prob = 1.5 / ncol(d))
  found <- list(start = start, bic = hc(d), bdeu = hc(d, score = "bde", iss = 10), k2 = hc(d, score = "k2"),
                capped = hc(d, maxp = 1), started = hc(d, start = start), tabu = tabu(d))
  write.csv(d, paste0(name, rows, ".csv"), row.names = FALSE)
  for (kind in names(found)) writeLines(modelstring(found[[kind]]), paste0(name, rows, ".", kind))
}
"""


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hc")
    subprocess.run(["Rscript", "-"], input=SCRIPT, text=True, cwd=folder, check=True)
    found = sorted(folder.glob("*.csv"))
    assert len(found) == 10
    return found


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("bic", {}),
        ("bdeu", {"score": "bdeu"}),
        ("k2", {"score": "k2"}),
        ("capped", {"max_parents": 1}),
        ("started", {}),
        ("tabu", {"method": "tabu"}),
    ],
)
def test_the_dag_is_bnlearns(tables, kind, options):
    for table in tables:
        start = ps.read_graph(table.with_suffix(".start")) if kind == "started" else None
        found = ps.learn(table, start=start, **{"method": "hc", "score": "discrete-bic"} | options)
        assert found.dag == ps.read_graph(table.with_suffix(f".{kind}")), table.name
