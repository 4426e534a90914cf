"""The R package, installed as a user installs it, and under each host in a process of its own."""

import inspect
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

import pyscore as ps
from pyscore.cli import main
from pyscore.r_wrapper.installing import stage
from pyscore.r_wrapper.registry import R_SOURCE
from tests import ROOT

pytestmark = pytest.mark.r

KEPT = ("PATH", "HOME", "TMPDIR", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
EMBEDDED = """
import sys
from pyscore import r_wrapper
r_wrapper.attach()
from rpy2.robjects import r
r(sys.argv[1])
"""
NEW_SCORE = '''
import sys
import pyscore as ps
from pyscore.cli import main

class Twin(ps.BDeu):
    """BDeu, 100% {alike}."""
    name = "twin-score"

main(["install-r", "--library", sys.argv[1]])
'''


def run(*command, folder, status=0, **variables):
    """With no variable that tells R of Python."""
    environment = {name: os.environ[name] for name in KEPT if name in os.environ} | {"LANG": "C.UTF-8"}
    environment |= variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def python(code, *arguments, folder):
    return run(sys.executable, "-c", code, *arguments, folder=folder, PYTHONPATH=str(ROOT))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a library")
    assert main(["install-r", "--library", str(folder)]) == 0
    return folder


@pytest.fixture
def rscript(library, tmp_path):
    def rscript(code, **options):
        code = f"suppressMessages(library(pyscore)); {code}"
        return run("Rscript", "-e", code, folder=tmp_path, R_LIBS=str(library), **options)

    return rscript


@pytest.fixture(params=["R", "Python"])
def host(request, rscript, tmp_path):
    return rscript if request.param == "R" else lambda code: python(EMBEDDED, code, folder=tmp_path)


def test_r_cmd_check_is_clean(tmp_path):
    run("R", "CMD", "build", stage(tmp_path), folder=tmp_path)
    [archive] = tmp_path.glob("*.tar.gz")
    # An empty repository in place of the usual four keeps the check off the network.
    (tmp_path / "src" / "contrib").mkdir(parents=True)
    (tmp_path / "src" / "contrib" / "PACKAGES").touch()
    (tmp_path / "profile.R").write_text(
        'usual <- c("CRAN", "BioCsoft", "BioCann", "BioCexp")\n'
        'options(repos = sapply(usual, function(name) Sys.getenv("EMPTY")))\n'
    )
    variables = {"R_PROFILE_USER": str(tmp_path / "profile.R"), "EMPTY": tmp_path.as_uri()}
    done = run("R", "CMD", "check", "--no-manual", archive, folder=tmp_path, **variables)
    report = done.stdout + done.stderr
    assert "unable to access" not in report
    assert "Status: OK" in report, report
    assert "FAIL 0 | WARN 0 | SKIP 0" in (tmp_path / "pyscore.Rcheck/tests/testthat.Rout").read_text()


def test_the_same_tests_pass_with_python_as_the_host(tmp_path):
    shutil.copytree(R_SOURCE / "tests" / "testthat", tmp_path / "suite")
    code = 'testthat::test_dir("suite", reporter = "check", stop_on_warning = TRUE)'
    (tmp_path / "DESCRIPTION").write_text("Config/testthat/edition: 3\nPackage: suite\n")
    assert "FAIL 0 | WARN 0 | SKIP 0" in python(EMBEDDED, code, folder=tmp_path).stdout


def test_a_host_survives_gctorture_keeps_its_size_and_exits_cleanly(host, tmp_path):
    shutil.copy(ROOT / "tests" / "data" / "stress.R", tmp_path)
    done = host('source("stress.R")')
    assert float(done.stdout) < 20  # Keeping each of the 1,000 frames would take 120 MB.
    assert not [line for line in done.stderr.splitlines() if "compiling" not in line]


def test_ctrl_c_stops_a_search_on_our_score(tmp_path):
    code = """
fun <- ps_custom_score(bdeu())
first <- hc(asia, score = "custom-score", fun = fun)
signal <- function(node, parents, data, args) {
  if (length(parents) == 1) tools::pskill(Sys.getpid(), tools::SIGINT)
  Sys.sleep(0.01)
  fun(node, parents, data, args)
}
cat(tryCatch(hc(asia, score = "custom-score", fun = signal), error = conditionMessage))
cat(all.equal(hc(asia, score = "custom-score", fun = fun), first))
"""
    assert python(EMBEDDED, code, folder=tmp_path).stdout == "Interrupted.TRUE"


def test_every_registered_score_has_a_constructor_and_a_help_page(rscript):
    for name in ps.SCORES:
        assert re.fullmatch("[a-z][a-z0-9-]*", name)
    names = [name.replace("-", "_") for name in ps.SCORES]
    code = 'for (n in scan("names", "", quiet = TRUE)) cat(get(n)()$name, length(help((n), "pyscore")), "")'
    done = rscript(
        f'writeLines(strsplit(Sys.getenv("NAMES"), " ")[[1]], "names"); {code}', NAMES=" ".join(names)
    )
    assert done.stdout.split() == [word for name in ps.SCORES for word in (name, "1")]


def test_every_option_of_a_table_is_taken_and_explained(rscript):
    options = list(inspect.signature(ps.Table).parameters)[1:]
    code = f"""
ps_score(empty.graph("ALG"), marks, {", ".join(f"{name} = NULL" for name in options)})
tools::Rd2txt(tools::Rd_db("pyscore")$ps_options.Rd)
"""
    assert set(options) <= set(re.findall(r"\w+", rscript(code).stdout))


def test_a_new_score_needs_no_r_code(tmp_path):
    python(NEW_SCORE, "library", folder=tmp_path)
    code = 'library(pyscore, lib.loc = "library"); cat(names(formals(twin_score)), length(help(twin_score)))'
    shown = run("Rscript", "-e", code, folder=tmp_path).stdout
    assert shown == "prior_equivalent_sample_size structure_prior ... 1"


def test_the_users_own_python_wins(rscript, tmp_path):
    venv.create(tmp_path / "own", symlinks=True)
    own = str(tmp_path / "own" / "bin" / "python")
    for done in (
        rscript("bdeu()", status=1, RETICULATE_PYTHON=own),
        rscript('reticulate::use_python("own/bin/python"); bdeu()', status=1),
    ):
        assert "own/bin/python, cannot import pyscore" in done.stderr
        assert "Install pyscore-bn" in done.stderr


def test_names_survive_without_a_locale(rscript, tmp_path):
    (tmp_path / "data.csv").write_text("é,b\n" + "u,u\nv,v\n" * 9, encoding="utf-8")
    code = 'd <- read.csv("data.csv", check.names = FALSE); cat(identical(nodes(ps_learn(d)), names(d)))'
    assert rscript(code, LANG="C").stdout == "TRUE"


def test_a_missing_r_gets_one_message(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["install-r"]) == 1
    [message] = capsys.readouterr().err.splitlines()
    assert "R is not on PATH" in message
    assert 'install.packages(c("bnlearn", "reticulate"))' in message


def test_missing_r_packages_get_one_message(monkeypatch, capsys, tmp_path):
    # This profile leaves R an empty library in place of its own.
    (tmp_path / "profile.R").write_text('assign(".lib.loc", tempdir(), environment(.libPaths))\n')
    monkeypatch.setenv("R_PROFILE_USER", str(tmp_path / "profile.R"))
    monkeypatch.setenv("R_DEFAULT_PACKAGES", "NULL")
    assert main(["install-r", "--library", str(tmp_path)]) == 1
    [message] = capsys.readouterr().err.splitlines()
    assert "R lacks bnlearn and reticulate" in message
    assert "conda install -c conda-forge r-bnlearn r-reticulate" in message


def test_without_r_the_rest_works(tmp_path):
    code = """
import sys
import pyscore as ps
from pyscore import r_wrapper
graph = ps.learn({"a": list("uuvv"), "b": list("uuvv")}).dag
try:
    r_wrapper.to_bn(graph)
except ps.PyscoreError as error:
    print(len(graph.edges), "rpy2" in sys.modules, error)
"""
    done = run(sys.executable, "-c", code, folder=tmp_path, PYTHONPATH=str(ROOT), PATH=str(tmp_path))
    assert done.stdout.startswith("1 False This needs R, which is not on PATH. Install R")


def test_the_wheel_holds_the_r_package(tmp_path):
    for name in ("pyscore", "r_wrapper", "widgets", "pyproject.toml", "README.md"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", folder=tmp_path)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    files = [path for path in R_SOURCE.parent.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    wanted = {f"pyscore/r_wrapper/{path.relative_to(R_SOURCE.parent)}" for path in files}
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())


def page(language):
    text = (ROOT / "docs" / "bnlearn.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.S)), text


def test_the_pages_r_code_runs(rscript, tmp_path):
    code, text = page("r")
    beside = [call for pair in re.findall(r"^\|[^|]+\| `(.+?)` \| `(.+?)` \|$", text, re.M) for call in pair]
    assert len(beside) >= 20
    (tmp_path / "page.R").write_text("\n".join([code, *beside]))
    assert "agrees with bnlearn" in rscript('source("page.R", print.eval = TRUE)').stdout


def test_the_pages_python_code_runs(tmp_path):
    assert "agrees with bnlearn" in python(page("python")[0], folder=tmp_path).stdout
