"""Models to and from `bn.fit`, with Python as the host."""

import pytest

import pyscore as ps
from pyscore import r_wrapper
from tests.network.formats.models import fitted
from tests.validation.tables import awkward

pytestmark = pytest.mark.r


def graded_parent():
    rows = awkward("straight").with_columns(grade=awkward("ratings", seed=1)["x"])
    return ps.fit(ps.Table(rows, ordinal=["grade"]), "[x][grade][y|grade:x]", score=ps.MixedBic())


@pytest.mark.parametrize(
    "make",
    [
        lambda: fitted("tables"),
        lambda: fitted("gaussian"),
        lambda: fitted("probit"),
        lambda: ps.random_model(15, 4, "conditional-gaussian"),
        graded_parent,
    ],
)
def test_bnlearn_finds_the_same_likelihood_and_gives_the_model_back(make, tmp_path):
    from rpy2.robjects import r

    model = make()
    fit, rows = r_wrapper.to_bn_fit(model), model.sample(30)
    rows.write_csv(tmp_path / "rows.csv")
    likelihood = r("""function(fit, file) {
      typed <- function(x, node) if (is.null(node$prob)) x else factor(x, dimnames(node$prob)[[1]])
      suppressWarnings(logLik(fit, as.data.frame(Map(typed, read.csv(file), fit))))  # of unordered factors
    }""")
    expected = model.log_likelihood(rows)
    assert likelihood(fit, str(tmp_path / "rows.csv"))[0] == pytest.approx(expected)
    assert r_wrapper.from_bn_fit(fit).log_likelihood(rows) == pytest.approx(expected)


def test_what_bnlearn_lacks_is_refused():
    for kind, reason in ("mixed", "continuous parent 'c'"), ("ranks", "by its ranks"), ("spline", "bend"):
        with pytest.raises(ps.PyscoreError, match=f"bnlearn has no such model, since .*{reason}"):
            r_wrapper.to_bn_fit(fitted(kind))
    with pytest.raises(ps.PyscoreError, match=r"not a bn\.fit"):
        r_wrapper.from_bn_fit(r_wrapper.to_bn("[a]"))
