"""What users give to queries and predictions, and what they are told when it is wrong."""

import datetime
import json
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyscore as ps
from tests.network.inference.truth import holes, table
from tests.network.test_model import garden


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("wte",), "no variable 'wte'. Did you mean 'wet'"),
        (("wet", {"rian": "no"}), "Did you mean 'rain'"),
        (("wet", {"hose": "hihg"}), "'hose' has no level 'hihg'. Did you mean 'high'"),
        (("wet", {"hose": None}), "no level None"),
        (("wet", {"heat": "warm"}), "'heat' is continuous, and cannot be 'warm'"),
        (("wet", {"heat": np.nan}), "finite number"),
        (("wet", {"wet": "no"}), "is the target, and is also in given="),
        (("wet", None, {"wet": "no"}), "is the target, and is also in do="),
        (("wet", {"rain": "no"}, {"rain": "no"}), "'rain' is named twice"),
        (("wet", ["rain"]), "given= takes a dict"),
        (
            ("heat", {"wet": "yes", "rain": "no", "hose": "off"}),
            "0 to 'wet=yes', 'rain=no', 'hose=off' together",
        ),
    ],
)
def test_a_bad_question_is_named(arguments, message):
    with pytest.raises(ps.PyscoreError, match=message):
        garden().query(*arguments)


def test_evidence_is_impossible_through_unknown_nodes_too():
    model = ps.Model([table("a", [0.5, 0.5]), table("b", np.eye(2), ["a"]), table("c", np.eye(2), ["b"])])
    with pytest.raises(ps.PyscoreError, match="'a=no', 'c=yes' together"):
        model.marginals({"a": "no", "c": "yes"})
    with pytest.raises(ps.PyscoreError, match=r"Row 2 cannot occur.*'a=no', 'c=yes'"):
        model.impute({"a": ["no", "no"], "c": ["no", "yes"]})
    assert model.log_likelihood({"a": ["no"], "b": [None], "c": ["yes"]}) == -np.inf
    assert model.query("b", {"a": "no"}, {"c": "yes"}).probabilities == {"no": 1, "yes": 0}


def test_levels_and_names_may_be_given_as_the_data_had_them():
    data = pd.DataFrame({0: [True, False, True], 1: [1, 2, 2], 2: ["a", "b", "b"]})
    model = ps.fit(data, ps.Graph([(0, 2), (1, 2)]), score=ps.BDeu())
    expected = model.query("2", {"0": "True", "1": "2"}).probabilities
    assert model.query(2, {0: np.True_, 1: 2.0}).probabilities == expected
    assert model.marginals({0: "TRUE", 1: 2})[2].probabilities == expected


def test_a_level_that_looks_like_a_missing_value_is_that_level():
    model = ps.Model([table("region", [0.9, 0.1], levels=["EU", "NA"])])
    assert model.impute({"region": ["NA", None, "?"]})["region"].to_list() == ["NA", "EU", "EU"]


def test_answers_print_and_go_to_json():
    answers = garden().marginals({"bloom": "yes"})
    assert "sampled" in repr(answers["heat"]) and "(exact)" in repr(garden().query("wet"))
    assert "probability" in repr(answers) and "<table" in answers._repr_html_()
    assert len(json.loads(json.dumps(answers.to_dict(), allow_nan=False))["answers"]) == 5


def test_rows_may_come_in_any_form(tmp_path):
    model = garden()
    rows = holes(model.sample(50), 0.3).drop("hose")
    expected = model.predict(rows, "growth")
    assert expected.columns == ["growth", "growth_sd", "growth_error"] and len(expected) == 50
    rows.write_csv(tmp_path / "rows.csv")
    rows.write_parquet(tmp_path / "rows.parquet")
    others = [
        rows.to_pandas(),
        rows.to_dict(as_series=False),
        rows[:, ::-1],
        rows.lazy(),
        rows.drop("growth"),
    ]
    others += [rows.with_columns(growth=pl.lit("?!"), id=1), ps.Table(rows, weights=np.arange(50) / 7)]
    for other in [*others, tmp_path / "rows.csv", tmp_path / "rows.parquet"]:
        np.testing.assert_allclose(model.predict(other, "growth"), expected)


def test_a_table_of_the_target_alone_gets_its_marginal():
    assert garden().predict({"rain": ["yes", None]}, "rain").rows() == [("no", 0.75, 0.25, 0)] * 2


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame, dict])
def test_impute_keeps_other_columns_and_adds_absent_ones(make):
    days = [datetime.date(2020, 1, 1), None]
    rows = {"id": ["007", None], "rain": ["yes", None], "n": [1, 2], "heat": [None, 18.25], "day": days}
    found = garden().impute(make(rows))
    assert found.columns == [*rows, "wet", "hose", "growth", "bloom"]
    assert found["id", "rain", "n"].rows() == [("007", "yes", 1), (None, "no", 2)]
    assert found["heat"].to_list() == [pytest.approx(20, abs=0.1), 18.25]
    assert str(found["day"][0]) == "2020-01-01"


def test_impute_passes_on_a_files_other_columns_as_they_were_written(tmp_path):
    (tmp_path / "rows.csv").write_text("id,long,n,x,rain\n007,12345678901234567891,1,0.5,\n10,2,,1.25,yes\n")
    found = garden().impute(tmp_path / "rows.csv")[:, :5]
    assert found.rows() == [("007", "12345678901234567891", 1, 0.5, "no"), ("10", "2", None, 1.25, "yes")]
    rows = pl.DataFrame(
        {"id": [2**60 + 1, None], "day": datetime.date(2020, 1, 1), "who": ["a", None], "heat": 1}
    )
    rows.write_parquet(tmp_path / "rows.parquet")
    for given in tmp_path / "rows.parquet", rows.lazy():
        assert garden().impute(given)[:, :4].rows() == rows.rows()
    assert garden().impute({"any": [1, "a"], "heat": [1, 2]})["any"].to_list() == ["1", "a"]


@pytest.mark.parametrize("make", [pl.DataFrame, pl.DataFrame.to_pandas])
def test_impute_gives_numbered_and_true_or_false_levels_back_in_their_type(make):
    rows = pl.DataFrame({"dose": [0, 1, 1] * 20, "cured": [False, True, True] * 20})
    model = ps.fit(rows, [("dose", "cured")])
    assert model.impute(make(rows)).equals(rows) and model.impute(make(rows)).schema == rows.schema
    assert model.impute({"dose": [0, None], "cured": [None, True]}).rows() == [(0, False), (1, True)]
    assert garden().impute({"rain": [np.nan], "heat": [20]})["rain"].to_list() == ["no"]


def test_evidence_may_be_a_row_of_a_frame_in_single_precision():
    row = pd.Series({"heat": 18.25}, dtype=np.float32)
    expected = garden().query("growth", {"heat": 18.25}).mean
    with warnings.catch_warnings(action="error"):
        for given in row, {"heat": row["heat"]}:
            assert garden().query("growth", given).mean == expected


def test_setting_a_variable_at_an_edge_that_the_search_left_undirected_warns(tmp_path):
    data, _ = ps.example()
    learned = ps.learn(data)
    ps.write_model(ps.fit(data, learned), tmp_path / "model.json")
    model = ps.read_model(tmp_path / "model.json")
    assert (model.graph, model.dag) == (learned.graph, learned.dag)
    with pytest.warns(ps.PyscoreWarning, match="warmth.*left undirected"):
        model.query("harvest", do={"warmth": 1})
    with warnings.catch_warnings(action="error"):
        model.query("harvest", given={"warmth": 1}, do={"growth": 1})
        ps.fit(data, learned.dag).query("harvest", do={"warmth": 1})
    with pytest.raises(ps.PyscoreError, match="no edge"):
        ps.Model([node for node, _ in model.families()], undirected=[("rain", "fertiliser")])


def test_samples_that_all_round_to_one_value_are_not_called_exact():
    random = np.random.default_rng(0)
    cause = random.normal(size=500)
    rain = np.maximum(3 * cause + random.normal(size=500), 0).round(1)
    found = ps.fit({"cause": cause, "rain": rain}, [("cause", "rain")]).query("rain", {"cause": -2.5})
    assert found.mean == pytest.approx(0, abs=1e-3) and found.error > 0


def test_bad_rows_are_named():
    model = garden()
    with pytest.raises(ps.PyscoreError, match=r"'hose' holds 'full' in row 3.*missing_values=\['full'\]"):
        model.predict({"hose": ["off", None, "full"]}, "wet")
    assert len(model.predict(ps.Table({"hose": ["off", None, "full"]}, missing_values="full"), "wet")) == 3
    with pytest.raises(ps.PyscoreError, match="none of the model's variables"):
        model.impute(np.zeros((3, 6)))
    with pytest.raises(ps.PyscoreError, match="'heat' holds text"):
        model.impute({"heat": ["warm"]})
    with pytest.raises(ps.PyscoreError, match="samples cannot be 3"):
        model.impute({"heat": [1]}, samples=3)
    with pytest.warns(ps.PyscoreWarning, match="lacks 'rain', and its 'Rain' is not used"):
        model.predict({"Rain": ["no"], "hose": ["off"]}, "wet")


def test_the_likelihood_weighs_rows_and_allows_new_levels_beside_missing_cells():
    data = {"x": ["a", "a", "b"], "y": ["u", "v", "v"]}
    model = ps.fit(data, ps.Graph([("x", "y")]), score=ps.BDeu())
    with pytest.warns(ps.PyscoreWarning, match="has not seen 'new'"):
        each = [model.log_likelihood({"x": [x], "y": ["new"]}) for x in "ab"]
        assert model.log_likelihood({"x": [None], "y": ["new"]}) == pytest.approx(np.logaddexp(*each))
    rows = pl.DataFrame({"x": [None, "a", "b"], "y": ["u", None, "v"]})
    weighted = ps.Table(rows, missing="em", weights=[3, 2, 1], weight_kind="frequency")
    assert model.log_likelihood(weighted) == pytest.approx(model.log_likelihood(rows[[0, 0, 0, 1, 1, 2]]))
