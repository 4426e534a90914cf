import random
from contextlib import suppress

import numpy as np
import pytest

from pyscore.errors import PyscoreError
from pyscore.table import Covariance, Table, read_covariance, write_covariance

MATRIX = [[4.0, 0.5, -0.25], [0.5, 1.0, 0.0], [-0.25, 0.0, 2.0]]
TEXT = "50\na b c\n4.0\n.5 1\n-.25 0 2\n"
SAVED = [
    TEXT,
    "/covariance\n" + TEXT,
    "Study of May\n\n" + TEXT.replace("\n", "\n\n"),
    *(TEXT.replace(" ", separator) for separator in ("\t", ",", ";", "   ", "\u00a0")),
    "50\na\tb\tc\n4.0\n .5  1\n-.25\t0\t2\n",
    "50;;\na;b;c\n4,0;;\n0,5;1;\n-0,25;0;2\n",
    "50\na b c\n4 .5 -.25\n.5 1 0\n-.25 0 2\n",
    '"50"\n"a" "b" "c"\n"4" ".5" "-.25"\n"0.50" "1" "0"\n"-.25" "0" "2"\n',
    "50\na b c\n4 0.5000000000000001 -.25\n.5 1 0\n-.25 0 2\n",
    "50\na b c\na 4\nb .5 1\nc -.25 0 2\n",
    TEXT.replace(" ", "\t").replace("\t", " ", 2),
    TEXT + "\n/knowledge\naddtemporal\n1 a\n",
]


@pytest.mark.parametrize("text", SAVED)
def test_files_are_read_and_recognised(tmp_path, text):
    (tmp_path / "c").write_text(text, "utf-8")
    for covariance in (read_covariance(tmp_path / "c"), Table(tmp_path / "c").prepare()):
        assert (covariance.names, covariance.rows, covariance.matrix.tolist()) == (
            ("a", "b", "c"),
            50,
            MATRIX,
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("50\na b\n1 .5\n.3 1\n", "not symmetric"),
        ("50\na b\n1 .5\n.5 NA\n", "Line 4 .*'NA'"),
        ("50\na,b,c\n1,.5,0\n.5,1,0\n,0,1\n", "Line 5 .* 2 entries"),
        ("50\na b\n1 .5\n.5 1\n0 0\n", "2 names but 3 rows"),
    ],
)
def test_a_faulty_square_is_not_taken_for_a_table(tmp_path, text, message):
    (tmp_path / "c").write_text(text)
    with pytest.raises(PyscoreError, match=message):
        Table(tmp_path / "c")


def test_a_table_under_a_year_is_no_covariance(tmp_path):
    (tmp_path / "t").write_text("2024\na,b\n1.5,2\n2.5,3\n3.5,4\n")
    assert Table(tmp_path / "t").prepare().rows == 3


def test_columns_are_selected_and_needs_for_rows_refused():
    table = Table(Covariance(MATRIX, ["a", "b", "c"], 50))
    part = table.prepare("continuous", ["c", "a"])
    assert (part.names, part.levels, part.matrix.tolist()) == (
        ("a", "c"),
        (None, None),
        [[4, -0.25], [-0.25, 2]],
    )
    assert table.describe()["kind"].to_list() == ["continuous"] * 3
    with pytest.raises(PyscoreError, match="BDeu"):
        table.prepare("discrete", reader="BDeu")
    with pytest.raises(PyscoreError, match="needs the rows"):
        table.prepare_like(["a"], [None])
    for option in ({"weights": "a"}, {"missing": "available"}, {"discrete": "a"}, {"missing_values": 0}):
        with pytest.raises(PyscoreError, match=next(iter(option))):
            Table(table, **option)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_definiteness_does_not_depend_on_units(unit):
    scale = np.outer([1, unit, 1], [1, unit, 1])
    assert Covariance(np.ones((3, 3)) * scale, list("abc"), 9).rows == 9
    with pytest.raises(PyscoreError, match="positive semi-definite"):
        Covariance(np.array([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]) * scale, list("abc"), 9)


@pytest.mark.parametrize(
    ("matrix", "names", "rows", "message"),
    [
        ([[1, 0.5], [0.4, 1]], ["a", "b"], 9, "not symmetric.*'a' and 'b'"),
        ([[1, 0], [0, -1]], ["a", "b"], 9, "semi-definite.*'b'"),
        ([[0, 1], [1, 1]], ["a", "b"], 9, "semi-definite"),
        ([[np.nan]], ["a"], 9, "not finite"),
        ([[1]], ["a", "b"], 9, "2 names"),
        (np.eye(2), ["a", "a"], 9, "repeated"),
        ([[1]], ["a"], 1, "number of rows"),
        ([[1]], ["a"], 9.5, "number of rows"),
    ],
)
def test_a_faulty_matrix_is_refused(matrix, names, rows, message):
    with pytest.raises(PyscoreError, match=message):
        Covariance(matrix, names, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT[3:], "sample size"),
        (TEXT.replace(".5 1", ".5"), "Line 4 .* 1 entries"),
        (TEXT.replace(".5 1", ".5 one"), "Line 4 .*'one'"),
        (TEXT.replace("a b c", "a b c d"), "4 names but 3 rows"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    (tmp_path / "c").write_text(text)
    with pytest.raises(PyscoreError, match=message):
        read_covariance(tmp_path / "c")


def test_what_is_written_is_read_back(tmp_path):
    for seed in range(200):
        generator, size = np.random.default_rng(seed), seed % 5 + 1
        letters = list("ab1é" if seed % 2 else "a1 ,;|\"'./\\")
        names = ["".join(generator.choice(letters, 3)).strip() + str(at) for at in range(size)]
        sample = generator.normal(size=(4, size)) * 10.0 ** generator.integers(-9, 9, size)
        written = Covariance(sample.T @ sample, names, seed + 2)
        write_covariance(written, tmp_path / "c")
        for read in (read_covariance(tmp_path / "c"), Table(tmp_path / "c").prepare()):
            assert (read.names, read.rows) == (written.names, written.rows)
            np.testing.assert_array_equal(read.matrix, written.matrix)


@pytest.mark.filterwarnings("error")
def test_any_text_gives_a_covariance_or_a_message(tmp_path):
    pieces = [*' \t\n,;"-.0129e\0é', "", "inf", "nan", "1e999", "//"]
    for seed in range(500):
        generator = random.Random(seed)
        text = list(generator.choice(SAVED))
        for _ in range(generator.randrange(1, 6)):
            text[generator.randrange(len(text))] = generator.choice(pieces)
        (tmp_path / "c").write_text("".join(text), "utf-8")
        with suppress(PyscoreError):
            assert np.isfinite(read_covariance(tmp_path / "c").matrix).all()
