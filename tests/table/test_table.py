import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.table import Factor, Table, as_table
from pyscore.table.options import OPTIONS

pytestmark = pytest.mark.filterwarnings("error")

COLUMNS = {
    "x": [0.5, 1.5, 2.25, 4.0],
    "n": [10, -5, 10, 7],
    "t": ["b", "None", "a", "b"],
    "f": [True, False] * 2,
}
FRAMES = [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame]


def labels(dataset, name):
    at = dataset.names.index(name)
    return [(*dataset.levels[at], None)[code] for code in dataset.codes[dataset.slots[at]]]


@pytest.mark.parametrize("repeats", [1, 500])
@pytest.mark.parametrize("frame", [*FRAMES, lambda data: {k: np.array(v) for k, v in data.items()}])
def test_every_source_gives_the_same_arrays(frame, repeats):
    dataset = Table(frame({name: cells * repeats for name, cells in COLUMNS.items()})).prepare()
    assert dataset.names == ("x", "n", "t", "f")
    assert dataset.levels == (None, ("-5", "7", "10"), ("None", "a", "b"), ("False", "True"))
    assert dataset.codes.dtype == np.uint8
    assert dataset.codes.tolist() == [row * repeats for row in ([2, 0, 2, 1], [2, 0, 1, 2], [1, 0, 1, 0])]
    assert dataset.block(slice(None)).tolist() == [COLUMNS["x"] * repeats]


@pytest.mark.parametrize("repeats", [1, 500])
@pytest.mark.parametrize("frame", [*FRAMES, lambda data: pd.DataFrame(data).convert_dtypes()])
def test_every_source_shows_its_missing_values(frame, repeats):
    data = {name: [None, *cells] * repeats for name, cells in COLUMNS.items()}
    dataset = Table(frame(data), missing="available").prepare()
    assert dataset.missing == "available"
    assert dataset.codes[:, :2].tolist() == [[3, 2], [3, 2], [2, 1]]
    np.testing.assert_array_equal(dataset.values[0][:2], [np.nan, 0.5])


@pytest.mark.parametrize("dtype", ["i1", "i2", "u1", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize("seed", range(4))
def test_whole_numbers_are_coded_in_rising_order(dtype, seed):
    random = np.random.default_rng(seed)
    bounds = np.iinfo(dtype if dtype[0] != "f" else "i4")
    low, high = (bounds.min, bounds.max) if seed % 2 else (3, 100)
    numbers = random.choice(random.integers(low, high, 300, bounds.dtype, endpoint=True), 2000).astype(dtype)
    distinct, codes = np.unique(numbers, return_inverse=True)
    dataset = Table({"a": numbers}).prepare("discrete")
    assert dataset.levels == (tuple(str(int(value)) for value in distinct),)
    assert dataset.codes[0].tolist() == codes.tolist()


def test_ten_whole_values_are_codes_and_eleven_are_not():
    late = np.r_[np.zeros(989), np.arange(11)]
    data = {"ten": np.arange(1000) % 10, "eleven": late, "fraction": np.r_[np.zeros(999), 0.5]}
    assert [levels is None for levels in Table(data).prepare().levels] == [False, True, True]


@pytest.mark.parametrize(
    "dtype", [pl.String, pl.Categorical, pl.Categorical(pl.Categories("named", "", pl.UInt8))]
)
def test_only_occurring_text_is_a_level_even_if_it_comes_late(dtype):
    frame = pl.DataFrame({"a": ["y"] * 2000 + [None, "x"], "b": ["p", "q"] * 1001}).cast(dtype)
    dataset = Table(frame, missing="em").prepare()
    assert dataset.levels == (("x", "y"), ("p", "q"))
    assert labels(dataset, "a")[-3:] == ["y", None, "x"]


def test_declared_levels_keep_their_order_and_stay_when_unused():
    levels, cells = ["z", "NA", "m"], ["m", "z", None, "m"]
    for data in (
        {"a": Factor(np.array([2, 0, -(2**31), 2], np.int32), levels)},
        pd.DataFrame({"a": pd.Categorical(cells, levels)}),
        pl.DataFrame({"a": pl.Series(cells, dtype=pl.Enum(levels))}),
    ):
        with pytest.warns(PyscoreWarning, match="1 of 4 rows"):
            dataset = Table(data, missing="drop").prepare()
        assert (dataset.levels, dataset.codes.tolist()) == ((("z", "NA", "m"),), [[2, 0, 2]])


def test_a_named_score_or_a_declaration_decides_the_kind():
    table = Table(COLUMNS, exclude="t")
    assert table.prepare("continuous").block(slice(2)).tolist() == [[0.5, 1.5], [10, -5], [1, 0]]
    declared = Table(table, discrete=["x"], continuous=["n"]).prepare()
    assert declared.levels == (("0.5", "1.5", "2.25", "4"), None, ("False", "True"))


def test_floats_are_not_copied():
    matrix = np.random.default_rng(0).normal(size=(20, 3))
    assert Table(matrix).names == ("X1", "X2", "X3")
    for data in (matrix, {"a": matrix[:, 0]}, pd.DataFrame(matrix, copy=False)):
        assert np.shares_memory(Table(data).prepare().values[0], matrix)


def test_other_columns_play_no_part_and_results_are_remembered():
    table = Table({**COLUMNS, "bad": [np.inf] * 4, "gaps": [None, None, None, 1]})
    dataset = table.prepare(columns=["t", "x"])
    assert (dataset.names, dataset.length) == (("x", "t"), 4)
    assert table.prepare(columns=["x", "t"]) is dataset
    assert as_table(table) is table
    assert pickle.loads(pickle.dumps(table)).names == table.names


def test_dropped_rows_are_reported_and_take_their_levels_along():
    data = {"x": [0.5, np.nan, 1.5, -99, 2.5], "t": ["a", "gone", " a ", "b", "c"]}
    with pytest.warns(PyscoreWarning, match=r"2 of 5 rows.*'x' \(2\)"):
        dataset = Table(data, missing="drop", missing_values=[-99]).prepare()
    assert (dataset.positions.tolist(), dataset.dropped) == ([0, 2, 4], 2)
    assert dataset.levels[1] == ("a", "c")
    assert labels(dataset, "t") == ["a", "a", "c"]
    assert "2 of 5" in dataset.notes[0]


def test_every_option_is_declared_for_the_interfaces():
    assert set(inspect.signature(Table).parameters) == {"data", *OPTIONS}


def test_options_are_inherited_until_given_again():
    table = Table({"x": [0.5, None, 1.5], "n": [1, 2, 1]}, missing="em", continuous="n")
    assert Table(table, discrete="n").prepare().levels == (None, ("1", "2"))
    assert Table(table).prepare().missing == "em"
    assert table.prepare(columns=["n"]).missing == "drop"
    with pytest.warns(PyscoreWarning):
        assert Table(table, missing="drop").prepare().length == 2


def test_whole_weights_count_rows_and_fractional_ones_are_rescaled():
    counted = Table({"t": ["a", "b", "c"], "n": [3, 0, 2]}, weights="n").prepare()
    assert (counted.names, counted.levels, counted.rows) == (("t",), (("a", "c"),), 5)
    shares = Table({"t": ["a", "b", "c"]}, weights=[0.1, 0, 0.3]).prepare()
    assert shares.weights == pytest.approx([0.4, 1.2])
    assert "count as 1.6" in shares.notes[0]


def test_new_data_keeps_the_codes_of_known_levels():
    new = Table({"x": [1, 2, 2], "t": ["new", "a", "z"], "code": [1.0, 3.0, 1.0], "unused": [None] * 3})
    dataset = new.prepare_like(["code", "t", "x"], [("02", "01"), ("z", "m", "a"), None])
    assert dataset.levels == (("02", "01", "3"), ("z", "m", "a", "new"), None)
    assert dataset.codes.tolist() == [[1, 2, 1], [3, 2, 0]]
    assert dataset.values[0].tolist() == [1, 2, 2]


NUMBERS = [str(number) for number in range(30)]


@pytest.mark.parametrize(
    ("data", "options", "asked", "message"),
    [
        ({"a": [*NUMBERS, "n/a"]}, {}, {}, r"'a'.*'n/a' in row 31.*missing_values="),
        ({"a": [*NUMBERS, "n/a"] * 9}, {}, {"reading": "discrete"}, "'n/a' in row 31"),
        ({"id": [f"p{n}" for n in NUMBERS]}, {}, {}, r"identifiers.*exclude=\['id'\]"),
        ({"id": np.arange(30)}, {}, {"reading": "discrete"}, "identifiers"),
        ({"a": ["2024-01-02", "2024-01-03"] * 9}, {}, {}, "dates"),
        ({"a": np.array(["2024-01-02"], "M8[D]")}, {}, {}, "dates"),
        (pl.DataFrame({"a": [1]}).cast(pl.Date), {}, {}, "dates"),
        (pd.DataFrame({"a": pd.to_datetime(["2024-01-02"])}), {}, {}, "dates"),
        ({"a": [f"{n}%" for n in NUMBERS] * 9}, {}, {}, "units"),
        ({"a": [[1], [2]]}, {}, {}, "nested"),
        ({"a": [np.inf, 1.0]}, {}, {}, "inf in row 1"),
        (np.array([[0.5, 0.5], [1.5, 1e200]]), {}, {}, "'X2'.*row 2"),
        ({"a": [None, None]}, {}, {}, "'a' has no values"),
        ({"a": [1, None, None], "b": [1, 2, 3]}, {"missing": "drop"}, {}, r"2 of 3.*'a' \(2\).*'em'"),
        ({"a": Factor(np.array([2]), ["x"])}, {}, {}, "below its 1 levels"),
        ({"a": np.arange(65_535)}, {"discrete": "a"}, {}, "65,534"),
        (np.empty((1, 100_001)), {}, {}, "100,000"),
        (np.broadcast_to(0.5, (2**31, 1)), {}, {}, "2,147,483,647"),
        ({"a": [1], "b": [1, 2]}, {}, {}, "'b' has 2 rows"),
        ({"a": []}, {}, {}, "empty"),
        (pd.DataFrame(), {}, {}, "empty"),
        (np.zeros(3), {}, {}, "rows by columns"),
        (3, {}, {}, "not a table"),
        ({"dose": [1]}, {}, {"columns": ["Dos"]}, "Did you mean 'dose'"),
        ({"dose": [1]}, {"exclude": ["dos"]}, {}, "exclude=.*Did you mean 'dose'"),
        (COLUMNS, {"exclude": "x"}, {"columns": ["x"]}, "'x' is needed"),
        (COLUMNS, {}, {"reading": "continuous", "reader": "SemBic"}, "'t'.*SemBic needs numbers"),
        (COLUMNS, {}, {"reading": "discrete", "reader": "BDeu"}, "'x'.*BDeu needs categories"),
        (COLUMNS, {"discrete": "x"}, {"reading": "continuous"}, "declared discrete"),
        (COLUMNS, {"discrete": "x", "continuous": "x"}, {}, "Both"),
        (COLUMNS, {"missing": "availble"}, {}, "Did you mean 'available'"),
        (COLUMNS, {"weights": "n"}, {}, "row 2 is -5"),
        (COLUMNS, {"weights": [1, np.nan, 1, 1]}, {}, "row 2 is missing"),
        (COLUMNS, {"weights": [1, 2]}, {}, "2 weights for 4 rows"),
        (COLUMNS, {"weights": np.zeros(4)}, {}, "weight of 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, options, asked, message):
    with pytest.raises(PyscoreError, match=message):
        Table(data, **options).prepare(**asked)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "3", "n/a"], "'n/a'"),
        (["Yes", "yes", "no"], "'Yes' and 'yes'"),
        (range(1, 30), "counts the rows"),
    ],
)
def test_a_doubtful_column_warns_unless_it_is_declared(cells, message):
    with pytest.warns(PyscoreWarning, match=message):
        Table({"a": cells}).prepare()
    assert Table({"a": cells}, discrete="a").prepare().notes == ()


def test_the_description_covers_refused_columns_and_escapes_html():
    table = Table({"<x>": [0.5, None, 2.0], "t": ["b", "a", "a"], "day": ["2024-01-02"] * 3})
    rows = table.describe().rows()
    assert rows[:2] == [("<x>", "continuous", None, 1, "0.5 to 2", ""), ("t", "discrete", 2, 0, "a, b", "")]
    assert rows[2][1] == "refused"
    assert "dates" in rows[2][5]
    assert "3 rows and 3 columns" in repr(table)
    assert "&lt;x&gt;" in table._repr_html_()


def test_numpy_columns_need_no_other_library():
    script = """
import sys, numpy as np
from pyscore.table import Factor, Table
sys.modules.update(polars=None, pandas=None, scipy=None)
n = np.arange(3000) % 2
data = {"x": n + 0.5, "n": n, "b": n > 0, "t": np.array(["u", "v"], object)[n], "f": Factor(n, "pq")}
assert Table(data).prepare().codes.shape == (4, 3000)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
